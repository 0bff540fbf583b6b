package io.verbena.profile;

/**
 * The data of one call.
 *
 * @param peers the world ranks that it goes to, or comes from if it is inbound
 * @param shares the bytes for each of them
 */
@SuppressWarnings("ArrayRecordComponent") // Nobody changes or compares them.
record Transfer(Kind kind, long bytes, int[] peers, long[] shares, boolean isInbound) {
  /** With no place in the traffic matrix. */
  static Transfer of(Kind kind, long bytes) {
    return new Transfer(kind, bytes, new int[0], new long[0], false);
  }

  static Transfer with(int peer, Kind kind, long bytes, boolean isInbound) {
    return new Transfer(kind, bytes, new int[] {peer}, new long[] {bytes}, isInbound);
  }
}
