package io.verbena.launcher.rank;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;

/**
 * What ranks, agents and the launcher say to each other. Any thread may call; nobody changes the
 * data. It ends in a line feed, since {@code srun} passes output on by lines.
 *
 * <pre>
 * | kind (1) | rank (4) | number (4) | length (4) | key ... | length (4) | data ... | \n |
 * </pre>
 *
 * @param rank the rank that it is from, for or about, or {@link #ALL}
 */
@SuppressWarnings({"EnumOrdinal", "ArrayRecordComponent"}) // Both ends run the same version.
public record ControlMessage(Kind kind, int rank, int number, String key, byte[] data) {
  public static final int ALL = -1;

  private static final int LONGEST_PART = 1 << 28;
  private static final Kind[] KINDS = Kind.values();

  /** A reply has the kind of its request. */
  public enum Kind {
    /**
     * With the process id and, as text, the version. The reply's number is 1 if it is admitted, and
     * 2 if that is after it has finished before.
     */
    JOIN,
    /** Has no reply. */
    PUT,
    /** The number is the rank asked about. The reply's is 1 if its data is the value. */
    GET,
    BARRIER,
    FINISH,
    /** The number is the exit code. Has no reply. */
    ABORT,
    /** The rank has long been waiting. Has no reply. */
    STALL,
    /** The launcher asks what a rank is doing. The number counts its requests. */
    DESCRIBE,
    /** The launcher says that the rank of this number is dead, and why. */
    LOST,

    /** The agent can start its ranks. The launcher replies once all can. */
    READY,
    /** The rank will wait for a debugger at the port of this number. */
    DEBUG,
    /** A rank's connection has closed. */
    GONE,
    /** The number is a rank's exit code. The text, if any, says what became of it. */
    EXIT,
    /** The job ends with this exit code and text. */
    FAIL,
    /** The agent is to end what still runs. It replies once all output is sent. */
    STOP,

    /** A rank's flight recording. The key is the ending of its file. */
    RECORDING,
    /** A sign of life. */
    BEAT,
    /** Bytes of a rank's standard stream of this number. None mark its end. */
    STREAM,
    /** The receiver has taken one piece of that stream. */
    TAKEN,
    /** What the receiver is to run. */
    PLAN,
    /** The agent asks for the name by content of the parcel of this number. */
    NAME,
    /** The agent asks for that parcel. The reply follows its files. */
    FETCH,
    /** Bytes of the file that the key names. The number is 1 if it is executable. */
    FILE
  }

  public ControlMessage(Kind kind, int rank, int number) {
    this(kind, rank, number, "", new byte[0]);
  }

  public ControlMessage(Kind kind, int rank, int number, String text) {
    this(kind, rank, number, "", text.getBytes(UTF_8));
  }

  /** Where agents listen, whichever address family either JVM prefers. */
  public static InetAddress loopback() throws UnknownHostException {
    return InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
  }

  /** Empty if these classes are repacked in a program's jar, whose version is not Verbena's. */
  public static String version() {
    Package own = ControlMessage.class.getPackage();
    return "verbena-launcher".equals(own.getImplementationTitle())
        ? String.valueOf(own.getImplementationVersion())
        : "";
  }

  public static ControlMessage read(DataInputStream in) throws IOException {
    int kind = in.readUnsignedByte();
    require(kind < KINDS.length);
    ControlMessage message =
        new ControlMessage(
            KINDS[kind], in.readInt(), in.readInt(), new String(readPart(in), UTF_8), readPart(in));
    require(in.readByte() == '\n');
    return message;
  }

  public String text() {
    return new String(data, UTF_8);
  }

  public byte[] toBytes() {
    byte[] keyBytes = key.getBytes(UTF_8);
    return ByteBuffer.allocate(2 + 4 * Integer.BYTES + keyBytes.length + data.length)
        .put((byte) kind.ordinal())
        .putInt(rank)
        .putInt(number)
        .putInt(keyBytes.length)
        .put(keyBytes)
        .putInt(data.length)
        .put(data)
        .put((byte) '\n')
        .array();
  }

  private static byte[] readPart(DataInputStream in) throws IOException {
    int length = in.readInt();
    require(length >= 0 && length <= LONGEST_PART);
    // This allocates only as bytes arrive. If they run out, so does the read that follows.
    return in.readNBytes(length);
  }

  private static void require(boolean wellFormed) throws IOException {
    if (!wellFormed) {
      throw new IOException("something other than Verbena wrote on its line");
    }
  }
}
