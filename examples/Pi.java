// Pi as the area under 4 / (1 + x * x), with the strips shared among the ranks.
//
//     bin/verbena run -n 4 examples/Pi.java

import io.verbena.Communicator;
import io.verbena.Mpi;
import io.verbena.Op;

static final int STRIPS = 1_000_000;

void main() {
  Mpi.run(this::integrate);
}

void integrate(Communicator world) {
  // Of n ranks, each takes every nth strip.
  double share = 0;
  for (int strip = world.rank(); strip < STRIPS; strip += world.size()) {
    double middle = (strip + 0.5) / STRIPS;
    share += 4 / (1 + middle * middle) / STRIPS;
  }

  // Every rank gives its share, and every rank gets the sum.
  double pi = world.allReduceDouble(share, Op.SUM);

  if (!(Math.abs(pi - Math.PI) < 1e-9)) {
    throw new IllegalStateException(pi + " is not pi");
  }
  if (world.rank() == 0) {
    System.out.printf("pi is %.10f, from %d ranks%n", pi, world.size());
  }
}
