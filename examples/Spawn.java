// Starts workers once it knows how many it wants, and lets them go when they are done. The workers
// run this same file, which is the first argument.
//
//     bin/verbena run -n 1 examples/Spawn.java examples/Spawn.java [workers]

import io.verbena.Communicator;
import io.verbena.Launch;
import io.verbena.Mpi;
import io.verbena.Op;
import io.verbena.Span;

static final long TERMS = 10_000_000;

void main(String[] args) {
  Mpi.run(
      world -> {
        Communicator parent = world.job().parent();
        if (parent != null) {
          work(parent);
        } else {
          direct(world, args[0], args.length > 1 ? Integer.parseInt(args[1]) : 3);
        }
      });
}

void direct(Communicator world, String program, int count) {
  Communicator workers = world.spawn(Launch.of(count, program), 0);
  int root = world.rank() == 0 ? Communicator.ROOT : Communicator.NULL_RANK;
  workers.broadcast(Span.of(new long[] {TERMS}), root);
  double[] sum = new double[1];
  workers.reduce(null, Span.of(sum), Op.SUM, root);
  workers.disconnect();
  if (world.rank() == 0) {
    System.out.printf("%d workers find that pi is %.5f%n", count, Math.sqrt(6 * sum[0]));
  }
}

void work(Communicator parent) {
  long[] terms = new long[1];
  parent.broadcast(Span.of(terms), 0);
  double[] sum = new double[1];
  for (long term = 1L + parent.rank(); term <= terms[0]; term += parent.size()) {
    sum[0] += 1 / ((double) term * term);
  }
  parent.reduce(Span.of(sum), null, Op.SUM, 0);
  parent.disconnect();
}
