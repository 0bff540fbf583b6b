// Counts primes, and finishes although a worker is killed in the middle of a task.
//
//     bin/verbena run -n 4 --survive examples/SurvivingMaster.java
//
// Rank 0 remembers which range each worker has. When it hears of a death, it hands that range to
// another. At the end the survivors make a communicator of their own, and compare their results.

import static io.verbena.Communicator.ANY_SOURCE;

import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.Group;
import io.verbena.Mpi;
import io.verbena.MpiException;
import io.verbena.Span;
import io.verbena.Status;

static final int MASTER = 0;
static final int TASK = 1;
static final int ANSWER = 2;
static final int STOP = -1;
static final int LIMIT = 1_000_000;
static final int RANGE = 10_000;
static final int PRIMES_BELOW_LIMIT = 78_498;

final Deque<Integer> ranges = new ArrayDeque<>();
final Deque<Integer> idle = new ArrayDeque<>();
final Map<Integer, Integer> rangeOfWorker = new HashMap<>();

void main() {
  Mpi.run(
      world -> {
        if (world.size() < 3) {
          throw new IllegalArgumentException("one worker will die: run with -n 3 or more");
        }
        int[] total = {world.rank() == MASTER ? lead(world) : work(world)};
        int survivors = share(world, total);
        if (total[0] != PRIMES_BELOW_LIMIT) {
          throw new IllegalStateException("rank " + world.rank() + " has the total " + total[0]);
        }
        if (world.rank() == MASTER) {
          IO.println(total[0] + " primes below " + LIMIT + ", known to " + survivors + " ranks");
        }
      });
}

int lead(Communicator world) {
  IntStream.range(0, LIMIT / RANGE).forEach(index -> ranges.add(index * RANGE));
  IntStream.range(1, world.size()).forEach(idle::add);
  int total = 0;
  int[] answer = {0};
  while (!ranges.isEmpty() || !rangeOfWorker.isEmpty()) {
    try {
      while (!ranges.isEmpty() && !idle.isEmpty()) {
        int worker = idle.remove();
        rangeOfWorker.put(worker, ranges.remove());
        world.send(Span.of(new int[] {rangeOfWorker.get(worker)}), worker, TASK);
      }
      Status from = world.receive(Span.of(answer), ANY_SOURCE, ANSWER, new Status());
      // The last answer of a worker may be found after its range has gone to another.
      if (rangeOfWorker.remove(from.source()) != null) {
        total += answer[0];
        idle.add(from.source());
      }
    } catch (MpiException e) {
      requireDeath(e);
      takeBackRanges(world);
    }
  }
  for (int worker : idle) {
    try {
      world.send(Span.of(new int[] {STOP}), worker, TASK);
    } catch (MpiException e) {
      requireDeath(e);
    }
  }
  return total;
}

void takeBackRanges(Communicator world) {
  // From now on these deaths no longer fail a receive from any source.
  Group dead = world.acknowledgeFailures();
  if (dead.size() == world.size() - 1) {
    throw new IllegalStateException("no worker is left");
  }
  for (int index = 0; index < dead.size(); index++) {
    Integer worker = dead.translate(index, world.group());
    idle.remove(worker);
    Integer range = rangeOfWorker.remove(worker);
    if (range != null) {
      IO.println("worker " + worker + " has died; another takes the range from " + range);
      ranges.add(range);
    }
  }
}

int work(Communicator world) throws Exception {
  int[] start = {0};
  while (true) {
    world.receive(Span.of(start), MASTER, TASK);
    if (start[0] == STOP) {
      return 0;
    }
    if (world.rank() == 1) {
      new ProcessBuilder("sh", "-c", "kill -KILL " + ProcessHandle.current().pid())
          .start()
          .waitFor();
    }
    int primes = (int) IntStream.range(start[0], start[0] + RANGE).filter(this::isPrime).count();
    world.send(Span.of(new int[] {primes}), MASTER, ANSWER);
  }
}

/** Repeats a broadcast among the living until all of them agree that it has worked. */
int share(Communicator world, int[] total) {
  while (true) {
    Communicator living = world.shrink();
    try (living) {
      int hasWorked = 1;
      try {
        living.broadcast(Span.of(total), MASTER);
      } catch (MpiException e) {
        requireDeath(e);
        hasWorked = 0;
      }
      if (living.agree(hasWorked) == 1) {
        return living.size();
      }
    } catch (MpiException e) {
      requireDeath(e);
    }
  }
}

void requireDeath(MpiException failure) {
  if (failure.kind() != ErrorKind.PEER_LOST) {
    throw failure;
  }
}

boolean isPrime(int number) {
  return number >= 2
      && IntStream.rangeClosed(2, (int) Math.sqrt(number)).allMatch(factor -> number % factor != 0);
}
