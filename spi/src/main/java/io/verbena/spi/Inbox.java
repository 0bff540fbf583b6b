package io.verbena.spi;

import org.jspecify.annotations.Nullable;

/**
 * Where a {@link Transport} delivers, on the thread that called it. These methods may use links,
 * but never poll.
 */
public interface Inbox {
  /** Bytes that have not been read yet, and may not all have come. */
  interface Payload {
    int bytes();

    /**
     * Reads some of those that have come, or none, and gives their number. Call it once at most.
     *
     * @param array of a primitive type other than boolean; if null, the offset is an address
     */
    int readInto(@Nullable Object array, long offset);
  }

  /** The frame is 8-byte aligned, and valid until this returns. */
  void onFrame(int peer, long address, int bytes);

  /**
   * Offers the rest of a {@linkplain Link#longPayload long frame}, to be read straight to its
   * place. If this gives false it has read nothing, and the next piece comes as a frame.
   *
   * @param header the address of the frame's header
   */
  default boolean takePayload(int peer, long header, Payload payload) {
    return false;
  }

  /** Nothing more will come from that peer or reach it. */
  void onPeerLost(int peer, String cause);
}
