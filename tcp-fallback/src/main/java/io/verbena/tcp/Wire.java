package io.verbena.tcp;

import io.verbena.spi.Link;
import io.verbena.spi.Memory;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/**
 * The records on a connection, in the ranks' native byte order.
 *
 * <pre>
 * frame: | FRAME (4) | length (4) | frame ... | padding to 8 bytes |
 * long:  | LONG (4)  | payload length (4) | header (56) | payload ... |
 * put:   | PUT (4)   | length (4) | key (8) | address (8) | bytes ... |
 * </pre>
 */
final class Wire {
  static final int FRAME = 1;
  static final int PUT = 2;
  static final int LONG = 4;

  static final int LENGTH = 4;
  static final int KEY = 8;
  static final int ADDRESS = 16;
  static final int FRAME_HEADER = 8;
  static final int PUT_HEADER = 24;
  static final int LONG_HEADER = FRAME_HEADER + Link.HEADER_ROOM;

  static final int FRAGMENT = 16 << 10;
  static final int MAX_FRAME = FRAGMENT + Link.HEADER_ROOM;
  static final int MAX_PAYLOAD = 1 << 20;

  /**
   * Bulk data is written in units just under two of the kernel's largest packets. A few bytes more
   * would cost a whole further packet.
   */
  static final int WRITE_UNIT = 2 * ((64 << 10) - 64);

  /** Fewer bytes are copied into frames, and out again, in less than a long frame's extra calls. */
  static final int LONG_FROM = 48 << 10;

  /** Buffers start small, so that a quiet link costs little. */
  static final int FIRST_BUFFER = 4 << 10;

  private Wire() {}

  static int recordBytes(int frameBytes) {
    return FRAME_HEADER + (int) Memory.alignUp(frameBytes, Long.BYTES);
  }

  static long addressOf(ByteBuffer direct) {
    return MemorySegment.ofBuffer(direct.clear()).address();
  }
}
