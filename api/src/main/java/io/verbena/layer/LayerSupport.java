package io.verbena.layer;

import io.verbena.Job;
import io.verbena.MpiException;
import io.verbena.Request;
import io.verbena.Span;
import io.verbena.Status;
import io.verbena.provider.Installed;
import java.util.concurrent.CompletableFuture;

/**
 * What a job does for a library on top of it. Any thread may call, and a call owns its buffers
 * until it returns.
 */
public interface LayerSupport {
  /** That of a job which Verbena has made. */
  static LayerSupport of(Job job) {
    return (LayerSupport) job;
  }

  /** The program's line in this call, such as " at Solver.java:88". */
  static String callSite() {
    return Installed.PROVIDER.callSite();
  }

  /**
   * Whether the program is cleaning up after an exception that it will throw on. A collective
   * {@code close} should then not wait for ever. Finding out takes milliseconds.
   */
  static boolean isUnwinding() {
    return Installed.PROVIDER.isUnwinding();
  }

  /**
   * The failure with this rank, the call and the program's source line in front. One that has them
   * already is given back as it is.
   */
  MpiException explain(String call, MpiException failure);

  /**
   * As {@link Job#requestOf}, for work on another thread whose result belongs in memory of a
   * confined arena. The work fills a contiguous, native stand-in, which is free again once the
   * future has completed. The wait puts as many bytes as the status counts into the buffer.
   */
  Request requestOf(CompletableFuture<Status> work, Span standIn, Span buffer);

  /** Fills a span of BYTE or PACKED with the data's packed bytes from that one on. */
  void packPart(Span data, long first, Span packed);

  /**
   * Puts all of a span of BYTE or PACKED in place of the buffer's packed bytes from that one on.
   */
  void unpackPart(Span packed, Span buffer, long first);

  /** Of a rank of the world. It opens the link if there is none yet. */
  Connection connectionTo(int rank);
}
