package io.verbena.bench;

import java.util.StringJoiner;

/**
 * What sets a row apart besides its size and buffer. What a benchmark has no use for is zero.
 * Immutable.
 *
 * @param window how many operations are started before the first is waited for
 * @param threads on each rank
 * @param depth how many receives are posted
 * @param offset the bytes between an aligned place and each buffer's start
 * @param fresh whether each step writes what it sends and reads what it receives
 */
public record Variant(Api api, int window, int threads, int depth, int offset, boolean fresh) {
  public Variant withFresh(boolean isFresh) {
    return new Variant(api, window, threads, depth, offset, isFresh);
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ");
    if (api != Api.VERBENA) {
      text.add(api.word());
    }
    if (fresh) {
      text.add("fresh");
    }
    if (window > 0) {
      text.add("window " + window);
    }
    if (threads > 0) {
      text.add(threads + (threads == 1 ? " thread" : " threads"));
    }
    if (depth > 0) {
      text.add("depth " + depth);
    }
    if (offset > 0) {
      text.add("offset " + offset);
    }
    return text.toString();
  }
}
