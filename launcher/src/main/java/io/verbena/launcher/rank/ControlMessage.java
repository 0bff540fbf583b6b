package io.verbena.launcher.rank;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;

/**
 * What a rank and its launcher say to each other, once the rank has sent the job's secret.
 * Immutable.
 *
 * <pre>
 * | kind (1) | number (4) | length (4) | key ... | length (4) | text ... |
 * </pre>
 */
@SuppressWarnings("EnumOrdinal") // Both ends run the same jar.
public record ControlMessage(Kind kind, int number, String key, String text) {
  /** A reply has the kind of its request. */
  public enum Kind {
    /** The number is the rank. The reply's is 1 if the rank is admitted. */
    JOIN,
    /** Has no reply. */
    PUT,
    /** The number is the rank asked about. The reply's is 1 if its text is the value. */
    GET,
    BARRIER,
    FINISH,
    /** The number is the exit code. Has no reply. */
    ABORT
  }

  public ControlMessage(Kind kind, int number) {
    this(kind, number, "", "");
  }

  /** Where launchers listen, whichever address family either JVM prefers. */
  public static InetAddress loopback() throws UnknownHostException {
    return InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
  }

  public static ControlMessage read(DataInputStream in) throws IOException {
    return new ControlMessage(
        Kind.values()[in.readUnsignedByte()], in.readInt(), readText(in), readText(in));
  }

  public byte[] toBytes() {
    byte[] keyBytes = key.getBytes(UTF_8);
    byte[] textBytes = text.getBytes(UTF_8);
    return ByteBuffer.allocate(1 + 3 * Integer.BYTES + keyBytes.length + textBytes.length)
        .put((byte) kind.ordinal())
        .putInt(number)
        .putInt(keyBytes.length)
        .put(keyBytes)
        .putInt(textBytes.length)
        .put(textBytes)
        .array();
  }

  private static String readText(DataInputStream in) throws IOException {
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return new String(bytes, UTF_8);
  }
}
