package io.verbena.verbs;

import static java.util.Objects.requireNonNull;

import io.verbena.spi.Memory;
import org.jspecify.annotations.Nullable;

/**
 * The requests that one link has built and not posted yet. When another link needs the chain, it is
 * posted first, so the memory for requests does not grow with the peers.
 *
 * <p>It also counts the requests of all links that are not known to be complete. Any of them,
 * signalled or not, takes an entry of the completion queue if its connection fails.
 *
 * <pre>
 * element: | request and scatter entry (192) | room for an inline message (256) |
 * </pre>
 */
final class Chain {
  static final int LENGTH = 16;
  static final int MOST_OUTSTANDING = 1024;

  /** What the most common adapters can push to the device along with the request. */
  static final int MOST_INLINE_BYTES = 220;

  /** The device should start on so much while the rest is built. */
  static final int WORTH_A_POST = 16 << 10;

  private static final int STAGING = 192;
  private static final int ELEMENT = STAGING + 256;

  /** So many flushes of one link with no poll between them go out singly. */
  private static final int SHORT_BURST = 8;

  private final long first;
  private final long end;
  private @Nullable SendQueue owner;
  private long next;
  private int bytes;
  private int burst;
  private int outstanding;
  private int abandoned;

  Chain(Slabs slabs, int rank) {
    first = slabs.allocateUnregistered(LENGTH * ELEMENT);
    end = first + LENGTH * ELEMENT;
    next = first;
    for (long request = first; request < end; request += ELEMENT) {
      Requests.prepare(request, rank);
    }
  }

  boolean hasRoom() {
    return outstanding < MOST_OUTSTANDING;
  }

  /**
   * Whether every post must be signalled. Requests that no signalled one follows can thus fill only
   * half of the room, however many links leave some behind.
   */
  boolean isCrowded() {
    return outstanding > MOST_OUTSTANDING / 2;
  }

  /** The request for that queue to fill in, and then {@link #append}. */
  long open(SendQueue queue) {
    if (owner != queue) {
      post();
      owner = queue;
      burst = 0;
    }
    return next;
  }

  static long stagingOf(long request) {
    return request + STAGING;
  }

  void append(int length) {
    long request = next;
    Memory.putLong(request + Abi.SEND_NEXT, 0);
    if (request != first) {
      Memory.putLong(request - ELEMENT + Abi.SEND_NEXT, request);
    }
    next = request + ELEMENT;
    outstanding++;
    if ((bytes += length) >= WORTH_A_POST || next == end) {
      post();
    }
  }

  boolean isEmpty() {
    return next == first;
  }

  void flush(boolean moreIsLikely) {
    // It does not call post, whose profile would then make the JIT copy a post into every poll.
    if ((!moreIsLikely || ++burst <= SHORT_BURST) && next != first) {
      postRequests();
    }
  }

  void endBurst() {
    burst = 0;
    post();
  }

  void post() {
    if (next != first) {
      postRequests();
    }
  }

  /** Apart, so that the usual look at an empty chain is inlined. */
  private void postRequests() {
    long last = next - ELEMENT;
    next = first;
    bytes = 0;
    requireNonNull(owner).post(first, last);
  }

  void retire(int requests) {
    outstanding -= requests;
  }

  /** The requests of a destroyed queue pair, which may have left completions behind. */
  void abandon(int requests) {
    abandoned += requests;
  }

  /** Called when the completion queue was seen empty. Tells whether that made room. */
  boolean forgetAbandoned() {
    if (abandoned == 0) {
      return false;
    }
    outstanding -= abandoned;
    abandoned = 0;
    return true;
  }
}
