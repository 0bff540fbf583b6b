// Sorts keys that are spread over the ranks, so that rank 0 ends with the least and so on.
//
//     bin/verbena run -n 4 examples/SampleSort.java
//
// The ranks agree on splitters from a sample of everybody's keys, and each sends its keys to the
// rank between whose splitters they lie.

import io.verbena.Blocks;
import io.verbena.Communicator;
import io.verbena.Mpi;
import io.verbena.Op;
import io.verbena.Span;

static final int KEYS_PER_RANK = 100_000;

void main() {
  Mpi.run(
      world -> {
        long[] sorted = sort(world, keysOf(world.rank()));
        check(world, sorted);
      });
}

long[] keysOf(int rank) {
  return new SplittableRandom(rank).longs(KEYS_PER_RANK).toArray();
}

long[] sort(Communicator world, long[] keys) {
  int ranks = world.size();
  Arrays.sort(keys);

  long[] sample = new long[ranks];
  Arrays.setAll(sample, index -> keys[keys.length / ranks * index]);
  long[] samples = new long[ranks * ranks];
  world.allGather(Span.of(sample), Span.of(samples));
  Arrays.sort(samples);

  // Each rank is to get the keys from its own splitter up to the next rank's.
  int[] outgoing = new int[ranks];
  int owner = 0;
  for (long key : keys) {
    while (owner + 1 < ranks && key >= samples[(owner + 1) * ranks]) {
      owner++;
    }
    outgoing[owner]++;
  }

  // First how many keys each rank gets from each, and then the keys.
  int[] incoming = new int[ranks];
  world.allToAll(Span.of(outgoing), Span.of(incoming));
  long[] mine = new long[Arrays.stream(incoming).sum()];
  world.allToAllv(Blocks.of(Span.of(keys), outgoing), Blocks.of(Span.of(mine), incoming));
  Arrays.sort(mine);
  return mine;
}

/** Rank 0 collects the result, and compares it with a plain sort of all keys. */
void check(Communicator world, long[] sorted) {
  long most = world.allReduceLong(sorted.length, Op.MAX);
  if (world.rank() != 0) {
    world.gatherv(Span.of(sorted), null, 0);
    return;
  }
  // A fitted buffer needs no counts: the blocks arrive back to back, as long as they were sent.
  long[] all = new long[world.size() * KEYS_PER_RANK];
  world.gatherv(Span.of(sorted), Blocks.fitted(Span.of(all)), 0);
  long[] expected =
      IntStream.range(0, world.size())
          .mapToObj(this::keysOf)
          .flatMapToLong(Arrays::stream)
          .sorted()
          .toArray();
  if (!Arrays.equals(all, expected)) {
    throw new IllegalStateException("key " + Arrays.mismatch(all, expected) + " is out of place");
  }
  System.out.printf("sorted %d keys, at most %d on one rank%n", all.length, most);
}
