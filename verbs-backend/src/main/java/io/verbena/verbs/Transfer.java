package io.verbena.verbs;

import io.verbena.spi.Link;
import org.jspecify.annotations.Nullable;

/** A get, a put, an atomic, or a message that holds a buffer. Instances are reused. */
final class Transfer {
  /** First in, first out. A transfer is in at most one. */
  static final class Queue {
    private @Nullable Transfer first;
    private @Nullable Transfer last;

    @Nullable Transfer first() {
      return first;
    }

    void add(Transfer transfer) {
      transfer.next = null;
      if (last == null) {
        first = transfer;
      } else {
        last.next = transfer;
      }
      last = transfer;
    }

    @Nullable Transfer poll() {
      Transfer taken = first;
      if (taken != null) {
        first = taken.next;
        if (first == null) {
          last = null;
        }
      }
      return taken;
    }

    boolean anyHasCompletion() {
      Transfer transfer = first;
      while (transfer != null && transfer.completion == null) {
        transfer = transfer.next;
      }
      return transfer != null;
    }

    /** The first, or a new one. */
    Transfer pollOrMake() {
      Transfer taken = poll();
      return taken != null ? taken : new Transfer();
    }
  }

  int opcode;
  int remoteKey;
  int localKey;

  // These three describe what is not posted yet.
  long remote;
  long local;
  long bytes;

  long operand;
  long swap;

  /** The count of its link's requests, up to its own last. */
  int doneAt;

  /** Holds a message, or takes an atomic's reply. */
  @Nullable Buffer buffer;

  Link.@Nullable Completion completion;
  Link.@Nullable AtomicCompletion atomicCompletion;
  private @Nullable Transfer next;
}
