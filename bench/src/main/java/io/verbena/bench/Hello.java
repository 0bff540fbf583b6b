package io.verbena.bench;

import io.verbena.Job;
import io.verbena.Mpi;
import io.verbena.Op;

/** The least job in which all ranks hear of each other. Each rank's main thread runs it. */
public final class Hello {
  private Hello() {}

  public static void main(String[] args) {
    Job job = Mpi.init();
    check(job.world().allReduceLong(1, Op.SUM), job.world().size());
    job.finish();
  }

  static void check(long counted, int ranks) {
    if (counted != ranks) {
      throw new IllegalStateException("startup: wrong data: " + counted + " ranks of " + ranks);
    }
  }
}
