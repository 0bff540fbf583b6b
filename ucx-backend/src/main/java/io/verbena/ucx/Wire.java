package io.verbena.ucx;

import io.verbena.spi.Link;
import io.verbena.spi.Memory;
import io.verbena.spi.Secrets;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;

/**
 * The layout of a packet, which is one active message.
 *
 * <pre>
 * packet:  | stamp (8) | frame |
 *      or  | stamp (8) | record | record | ...
 * record:  | length (32 bits), kind (32 bits) | body, padded to 8 |
 * stamp:   the job's token + | sender (32 bits), sequence (31), whether it has records (1) |
 *
 * body of ASK:     | key (8) |
 * body of ANSWER:  | address (8) | bytes (8), zero for an unknown key | UCX's packed key |
 * </pre>
 *
 * With the short form, an 8-byte message and all its headers fill one cache line of UCX's ring.
 */
final class Wire {
  static final int MESSAGE_ID = 0;

  static final int STAMP = 8;
  static final int RECORD_HEADER = 8;
  static final int SEQUENCE_MASK = Integer.MAX_VALUE;

  static final int FRAME = 0;
  static final int ASK = 1;
  static final int ANSWER = 2;

  static final int ANSWER_ADDRESS = 0;
  static final int ANSWER_BYTES = 8;
  static final int ANSWER_PACKED = 16;

  private Wire() {}

  /** It travels in the clear, so it must not give the secret away. */
  static long token(byte[] secret) {
    MessageDigest digest = Secrets.newDigest();
    digest.update("verbena ucx token".getBytes(StandardCharsets.US_ASCII));
    return ByteBuffer.wrap(digest.digest(secret)).getLong();
  }

  /** A stamp without its token. */
  static long label(int sender, int sequence, boolean hasRecords) {
    return (long) sender << 32 | (long) (sequence & SEQUENCE_MASK) << 1 | (hasRecords ? 1 : 0);
  }

  static int sender(long label) {
    return (int) (label >>> 32);
  }

  static int sequence(long label) {
    return (int) label >>> 1;
  }

  static boolean hasRecords(long label) {
    return (label & 1) != 0;
  }

  static long header(int kind, int bodyBytes) {
    return (long) bodyBytes << 32 | kind;
  }

  static int kind(long header) {
    return (int) header;
  }

  static int bodyBytes(long header) {
    return (int) (header >>> 32);
  }

  static int recordBytes(int bodyBytes) {
    return RECORD_HEADER + (int) Memory.alignUp(bodyBytes, Long.BYTES);
  }

  /** The largest payload of a frame in a packet of that size, in whole cache lines. */
  static int fragment(int packetBytes) {
    return (packetBytes - STAMP - RECORD_HEADER - Link.HEADER_ROOM) & -Memory.CACHE_LINE;
  }
}
