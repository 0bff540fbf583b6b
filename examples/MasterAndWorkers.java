// Counts primes. Rank 0 hands out ranges of numbers to whichever worker is free.
//
//     bin/verbena run -n 4 examples/MasterAndWorkers.java
//
// A worker cannot know whether its next news is another range or the end. So it waits for a
// receive and a broadcast together, and acts on the one that comes.

import static io.verbena.Communicator.ANY_SOURCE;

import io.verbena.Communicator;
import io.verbena.Mpi;
import io.verbena.Request;
import io.verbena.Span;
import io.verbena.Status;

static final int MASTER = 0;
static final int TASK = 1;
static final int ANSWER = 2;

static final int LIMIT = 1_000_000;
static final int RANGE = 10_000;
static final int PRIMES_BELOW_LIMIT = 78_498;

void main() {
  Mpi.run(
      world -> {
        if (world.size() < 2) {
          throw new IllegalArgumentException("a master needs a worker: run with -n 2 or more");
        }
        int primes = world.rank() == MASTER ? lead(world) : work(world);
        if (primes != PRIMES_BELOW_LIMIT) {
          throw new IllegalStateException("rank " + world.rank() + " has the total " + primes);
        }
        if (world.rank() == MASTER) {
          IO.println(
              primes + " primes below " + LIMIT + ", from " + (world.size() - 1) + " workers");
        }
      });
}

int lead(Communicator world) {
  int next = 0;
  int busy = 0;
  for (int worker = 1; worker < world.size() && next < LIMIT; worker++, next += RANGE) {
    world.send(Span.of(new int[] {next}), worker, TASK);
    busy++;
  }

  int[] total = {0};
  int[] answer = {0};
  while (busy > 0) {
    Status from = world.receive(Span.of(answer), ANY_SOURCE, ANSWER, new Status());
    total[0] += answer[0];
    if (next < LIMIT) {
      world.send(Span.of(new int[] {next}), from.source(), TASK);
      next += RANGE;
    } else {
      busy--;
    }
  }

  // The workers' broadcast is nonblocking, so this one must be too.
  world.async().broadcast(Span.of(total), MASTER).await();
  return total[0];
}

int work(Communicator world) {
  int[] total = {0};
  int[] start = {0};
  Request end = world.async().broadcast(Span.of(total), MASTER);
  while (true) {
    Request task = world.async().receive(Span.of(start), MASTER, TASK);
    if (Request.waitAny(task, end) == 1) {
      task.cancel();
      task.await();
      return total[0];
    }
    int primes = (int) IntStream.range(start[0], start[0] + RANGE).filter(this::isPrime).count();
    world.send(Span.of(new int[] {primes}), MASTER, ANSWER);
  }
}

boolean isPrime(int number) {
  for (int divisor = 2; divisor * divisor <= number; divisor++) {
    if (number % divisor == 0) {
      return false;
    }
  }
  return number >= 2;
}
