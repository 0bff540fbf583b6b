// A hash table that is spread over all ranks, and that any rank updates without its owner's help.
//
//     bin/verbena run -n 4 examples/HashTable.java [KEYS]
//
// The ranks draw random keys, and count in the table how often each was drawn. No rank ever
// receives
// a message for that: the table lies in a window, which the others reach with one-sided calls.

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.Epoch;
import io.verbena.Mpi;
import io.verbena.Op;
import io.verbena.Span;
import io.verbena.Window;

static final int MOST_KEYS = 10_000_000;

void main(String[] args) {
  Mpi.run(
      world -> {
        String text = args.length == 0 ? "1000" : String.join(" ", args);
        int keys = text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
        if (keys < 1 || keys > MOST_KEYS) {
          throw new IllegalArgumentException(
              "KEYS is '" + text + "', but must be from 1 to " + MOST_KEYS);
        }
        count(world, keys);
      });
}

void count(Communicator world, int keys) {
  // At most half of the slots fill up, which keeps searches short.
  Table table = new Table(world, Math.ceilDiv(2 * keys, world.size()));

  // Keys run from 1. Some are drawn by several ranks at once, and some never.
  int draws = Math.ceilDiv(2 * keys, world.size());
  SplittableRandom random = new SplittableRandom(world.rank());
  long[] tally = new long[1 + keys];
  long start = System.nanoTime();
  for (int draw = 0; draw < draws; draw++) {
    int key = 1 + random.nextInt(keys);
    table.add(key, 1);
    tally[key]++;
  }
  // Each addition was complete when it returned, so after a barrier the table is final.
  world.barrier();
  double seconds = (System.nanoTime() - start) / 1e9;

  long distinct = checkAgainstTallies(world, table, tally);
  table.close();
  if (world.rank() == 0) {
    System.out.printf(
        "%d additions to %d keys on %d ranks in %.3f s%n",
        (long) draws * world.size(), distinct, world.size(), seconds);
    IO.println("every count matches the ranks' own tallies");
  }
}

/** Gives the number of keys that were drawn. An exception here fails the whole job. */
long checkAgainstTallies(Communicator world, Table table, long[] tally) {
  world.allReduce(Span.of(tally), Op.SUM);
  for (int key = 1 + world.rank(); key < tally.length; key += world.size()) {
    long found = table.get(key);
    if (found != tally[key]) {
      throw new IllegalStateException("key " + key + " has " + found + ", not " + tally[key]);
    }
  }
  long distinct = Arrays.stream(tally).filter(count -> count > 0).count();
  long used = world.allReduceLong(table.slotsUsedHere(), Op.SUM);
  if (used != distinct) {
    throw new IllegalStateException(distinct + " keys take up " + used + " slots");
  }
  return distinct;
}

/**
 * A map from keys other than zero to sums. A slot is two longs, a key and its sum. The ranks' slots
 * form one ring, and a key lives in the first slot from its hash on that was free when it came.
 */
static final class Table {
  /** A new window is all zeros, so every slot starts free. */
  static final long FREE = 0;

  final long slotsPerRank;
  final long slots;
  final Window window;
  final Epoch epoch;

  /** All ranks make the table together. */
  Table(Communicator world, long slotsPerRank) {
    this.slotsPerRank = slotsPerRank;
    slots = slotsPerRank * world.size();
    window = world.allocateWindow(Datatype.LONG, 2 * slotsPerRank);
    // Accesses need an epoch. This one shuts nobody out, so it can last as long as the table.
    epoch = window.lockAll();
  }

  /** Any number of ranks may add at once, also to the same key. */
  void add(long key, long amount) {
    for (long probe = 0; probe < slots; probe++) {
      long slot = slot(key, probe);
      // Of the ranks that want a free slot, exactly one gets it. The others learn whose it is.
      long found = window.compareAndSwapLong(owner(slot), displacement(slot), FREE, key);
      if (found == FREE || found == key) {
        window.fetchAndAdd(owner(slot), displacement(slot) + 1, amount);
        return;
      }
    }
    throw new IllegalStateException("all " + slots + " slots are taken");
  }

  /** A key's sum, or zero. A plain get is not atomic, so no rank may be adding meanwhile. */
  long get(long key) {
    long[] keyAndSum = new long[2];
    for (long probe = 0; probe < slots; probe++) {
      long slot = slot(key, probe);
      window.get(Span.of(keyAndSum), owner(slot), displacement(slot));
      // The get has only begun. The array is filled once the flush returns.
      window.flush(owner(slot));
      if (keyAndSum[0] == FREE || keyAndSum[0] == key) {
        return keyAndSum[1];
      }
    }
    return 0;
  }

  /** A rank's own part of a window is ordinary memory. */
  long slotsUsedHere() {
    window.sync();
    MemorySegment memory = window.memory();
    return LongStream.range(0, slotsPerRank)
        .filter(slot -> memory.getAtIndex(JAVA_LONG, displacement(slot)) != FREE)
        .count();
  }

  /** Waits for all ranks, so a rank that fails must not call it: its exception ends the job. */
  void close() {
    epoch.close();
    window.close();
  }

  long slot(long key, long probe) {
    long hash = (key * 0x9e3779b97f4a7c15L) >>> 24;
    return (hash + probe) % slots;
  }

  int owner(long slot) {
    return (int) (slot / slotsPerRank);
  }

  /** Where a slot lies at its owner. Displacements count the window's items, here longs. */
  long displacement(long slot) {
    return 2 * (slot % slotsPerRank);
  }
}
