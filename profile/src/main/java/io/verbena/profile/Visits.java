package io.verbena.profile;

import org.jspecify.annotations.Nullable;

/** The process's ledger, and each thread's place in it. Any thread may call. */
final class Visits {
  /** Until the process joins a job, its threads write in a ledger that nobody reads. */
  private volatile Ledger ledger = new Ledger(0, 1, "", 0);

  private volatile @Nullable Ledger published;

  @SuppressWarnings("ThreadLocalUsage") // A process has one profiler.
  private final ThreadLocal<Visit> visits = ThreadLocal.withInitial(() -> new Visit(this));

  void open(Ledger ofJob) {
    ledger = ofJob;
    published = ofJob;
  }

  Ledger ledger() {
    return ledger;
  }

  Visit current() {
    return visits.get();
  }

  void publish() {
    Ledger ofJob = published;
    if (ofJob != null) {
      ofJob.publish();
    }
  }
}
