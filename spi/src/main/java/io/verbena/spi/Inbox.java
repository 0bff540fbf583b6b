package io.verbena.spi;

/**
 * Where a {@link Transport} delivers, on the thread that called it. These methods may use links,
 * but never poll.
 */
public interface Inbox {
  /** The frame is 8-byte aligned, and valid until this returns. */
  void onFrame(int peer, long address, int bytes);

  /** Nothing more will come from that peer or reach it. */
  void onPeerLost(int peer, String cause);
}
