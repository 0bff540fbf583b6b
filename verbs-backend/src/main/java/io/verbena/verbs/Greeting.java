package io.verbena.verbs;

import io.verbena.spi.Secrets;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The datagram by which one end of a connection tells the other how far it has come. Hearing one
 * twice, late or not at all does no harm.
 *
 * <pre>
 * | from (4) | to (4) | queue pair (4) | first packet (4) | stage (4) | HMAC-SHA-256 of those (32) |
 * </pre>
 */
record Greeting(int from, int to, int queuePair, int firstPacket, int stage) {
  /** It has a queue pair. */
  static final int CALLING = 0;

  /** Its queue pair is connected, so the other end may send. */
  static final int LISTENING = 1;

  /** It has also heard that of the other end, and needs no answer. */
  static final int READY = 2;

  /** It could not make its end. */
  static final int REFUSING = 3;

  private static final int FIELD_BYTES = 5 * Integer.BYTES;
  private static final int BYTES = FIELD_BYTES + 32;

  byte[] sign(byte[] secret) {
    ByteBuffer bytes = ByteBuffer.allocate(BYTES);
    bytes.putInt(from).putInt(to).putInt(queuePair).putInt(firstPacket).putInt(stage);
    return bytes.put(proofOf(bytes.array(), secret)).array();
  }

  /** Null unless it proves the secret. */
  static @Nullable Greeting verify(byte[] datagram, byte[] secret) {
    if (datagram.length != BYTES
        || !MessageDigest.isEqual(
            proofOf(datagram, secret), Arrays.copyOfRange(datagram, FIELD_BYTES, BYTES))) {
      return null;
    }
    ByteBuffer in = ByteBuffer.wrap(datagram);
    return new Greeting(in.getInt(), in.getInt(), in.getInt(), in.getInt(), in.getInt());
  }

  private static byte[] proofOf(byte[] datagram, byte[] secret) {
    return Secrets.proof(secret, Arrays.copyOf(datagram, FIELD_BYTES));
  }
}
