package io.verbena.conformance;

import static io.verbena.Datatype.BYTE;
import static io.verbena.Datatype.LONG;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.Epoch;
import io.verbena.Op;
import io.verbena.Span;
import io.verbena.Window;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Accumulating accesses of several ranks to one location, whose owner is among them. */
final class AtomicityCases {
  private static final int WIDTH = 600;

  /** The elements that a processor adds to in different ways. */
  enum Counter {
    INTS,
    LONGS,
    DOUBLES;

    Span ones(int count) {
      return switch (this) {
        case INTS -> Span.of(IntStream.range(0, count).map(_ -> 1).toArray());
        case LONGS -> Span.of(LongStream.range(0, count).map(_ -> 1).toArray());
        case DOUBLES -> Span.of(IntStream.range(0, count).mapToDouble(_ -> 1).toArray());
      };
    }

    long load(MemorySegment memory, int index) {
      return switch (this) {
        case INTS -> memory.getAtIndex(JAVA_INT_UNALIGNED, index);
        case LONGS -> memory.getAtIndex(JAVA_LONG_UNALIGNED, index);
        case DOUBLES -> (long) memory.getAtIndex(JAVA_DOUBLE_UNALIGNED, index);
      };
    }
  }

  private AtomicityCases() {}

  @Case(ranks = 3)
  static void noTicketIsDrawnTwice(Communicator world, Buffers buffers, Backing backing) {
    drawTickets(world, backing.open(world, buffers, LONG, 1));
  }

  @Case(ranks = 3)
  static void norAtAnOddAddress(Communicator world, Buffers buffers) {
    for (Storage storage : List.of(Storage.UNALIGNED_VERBENA_ARENA, Storage.UNALIGNED_BYTE_ARRAY)) {
      drawTickets(world, Parts.created(world, buffers.slab(storage, LONG, 1), 1));
    }
  }

  private static void drawTickets(Communicator world, Parts parts) {
    Epoch epoch = parts.window.lockShared(0);
    long[] lastAndSum = {-1, 0};
    long drawn =
        Contention.repeat(
            world,
            _ -> {
              long ticket = parts.window.fetchAndAdd(0, parts.at(0, 0), 1);
              if (ticket <= lastAndSum[0]) {
                throw new AssertionError("ticket " + ticket + " came after " + lastAndSum[0]);
              }
              lastAndSum[0] = ticket;
              lastAndSum[1] += ticket;
            });
    assertThat(world.allReduceLong(lastAndSum[1], Op.SUM)).isEqualTo(drawn * (drawn - 1) / 2);
    assertThat(parts.read(0, 0)).isEqualTo(drawn);
    epoch.close();
    parts.window.close();
  }

  @Case(ranks = 4)
  static void exactlyOneCompareAndSwapWins(Communicator world, Buffers buffers, Backing backing) {
    Parts parts = backing.open(world, buffers, LONG, 2);
    Epoch epoch = parts.window.lockAll();
    Span mine = Span.of(new long[] {world.rank() + 1});
    for (int round = 0; round < 8; round++) {
      int target = round % 4;
      long[] found = {-1};
      world.barrier();
      parts.window.compareAndSwap(
          Span.of(new long[1]), mine, Span.of(found), target, parts.at(target, round / 4));
      parts.window.flush(target);
      assertThat(world.allReduceLong(found[0] == 0 ? 1 : 0, Op.SUM)).isEqualTo(1);
      assertThat(parts.read(target, round / 4))
          .isEqualTo(found[0] == 0 ? world.rank() + 1 : found[0]);
    }
    epoch.close();
    parts.window.close();
  }

  /** Every round adds one to the middle element, alone or with others. */
  @Case(ranks = 3)
  static void singleAndBulkSumsLoseNothing(Communicator world, Buffers buffers, Counter counter) {
    Span one = counter.ones(1);
    Span few = counter.ones(3);
    Span many = counter.ones(WIDTH);
    Span fetched = counter.ones(1);
    Datatype spread = one.datatype().vector(3, 1, WIDTH / 3);
    for (Backing backing : List.of(Backing.ALLOCATED, Backing.ARRAY, Backing.NATIVE)) {
      Parts parts = backing.open(world, buffers, one.datatype(), WIDTH);
      Window window = parts.window;
      long middle = parts.at(0, WIDTH / 3);
      Epoch epoch = window.lockAll();
      long added =
          Contention.repeat(
              world,
              round -> {
                switch ((round + world.rank()) % 4) {
                  case 0 -> window.accumulate(one, 0, middle, Op.SUM);
                  case 1 -> window.accumulate(many, 0, parts.at(0, 0), Op.SUM);
                  case 2 -> window.accumulate(few, 0, parts.at(0, 0), spread, 1, Op.SUM);
                  default -> {
                    window.fetchAndOp(one, fetched, 0, middle, Op.SUM);
                    window.flush(0);
                  }
                }
              });
      epoch.close();
      Synchronisation.meet(world, window);
      assertThat(counter.load(parts.memory(), WIDTH / 3))
          .as("%s", backing)
          .isEqualTo(world.rank() == 0 ? added : 0);
      window.close();
    }
  }

  /**
   * A window may use an adapter's atomics until it meets an access that needs the processor's. Here
   * that access comes, from each rank in turn, while the others have atomics in flight.
   */
  @Case(ranks = 3)
  static void theFirstBulkSumRacesSingleOnes(Communicator world, Buffers buffers) {
    Span one = Counter.LONGS.ones(1);
    Span two = Counter.LONGS.ones(2);
    for (int trial = 0; trial < 9; trial++) {
      Backing backing = List.of(Backing.ALLOCATED, Backing.NATIVE, Backing.DYNAMIC).get(trial / 3);
      Parts parts = backing.open(world, buffers, LONG, 2);
      Window window = parts.window;
      long at = parts.at(0, 0);
      Epoch epoch = window.lockAll();
      world.barrier();
      long previous = -1;
      for (int round = 0; round < 8; round++) {
        for (int i = 0; i < 4; i++) {
          boolean bulk = i == 2 && round == 3 && (world.rank() == trial % 3 || trial % 4 == 0);
          window.accumulate(bulk ? two : one, 0, at, Op.SUM);
        }
        long found = window.fetchAndAdd(0, at, 1);
        assertThat(found).isGreaterThanOrEqualTo(previous + 5);
        for (long seen; (seen = window.compareAndSwapLong(0, at, found, found + 1)) != found; ) {
          found = seen;
        }
        previous = found;
      }
      epoch.close();
      Synchronisation.meet(world, window);
      assertThat(parts.load(0)).as("trial %d", trial).isEqualTo(world.rank() == 0 ? 3 * 8 * 6 : 0);
      window.close();
    }
  }

  /** Each rank also has an element of its own, which shares a word with those of the others. */
  @Case(ranks = 3)
  static void narrowElementsSpareTheirNeighbours(
      Communicator world, Buffers buffers, Storage.Main main) {
    Parts parts = Parts.created(world, buffers.slab(main.storage, BYTE, 4), 4);
    Span one = Span.of(new byte[] {1});
    int[] mine = {0};
    Epoch epoch = parts.window.lockShared(0);
    long all =
        Contention.repeat(
            world,
            _ -> {
              parts.window.accumulate(one, 0, world.rank(), Op.SUM);
              parts.window.accumulate(one, 0, 3, Op.SUM);
              parts.window.flush(0);
              mine[0]++;
            });
    byte[] sums = new byte[4];
    parts.window.get(Span.of(sums), 0, 0);
    epoch.close();
    assertThat(sums[world.rank()]).isEqualTo((byte) mine[0]);
    assertThat(sums[3]).isEqualTo((byte) all);
    parts.window.close();
  }

  /** Whatever a swap stores, exactly one later swap fetches, whole. */
  @Case(ranks = 3)
  static void swapsNeitherTearNorDuplicate(Communicator world, Buffers buffers, Backing backing) {
    Parts parts = backing.open(world, buffers, LONG, WIDTH);
    long[] data = new long[WIDTH];
    long[] fetched = new long[WIDTH];
    long[] balance = {0};
    Random random = new Random(world.rank());
    Epoch epoch = parts.window.lockShared(0);
    Contention.repeat(
        world,
        round -> {
          int count = round % 2 == 0 ? 1 : WIDTH;
          Arrays.fill(data, random.nextLong());
          parts.window.getAccumulate(
              Span.of(data, 0, count), Span.of(fetched, 0, count), 0, parts.at(0, 0), Op.REPLACE);
          parts.window.flush(0);
          for (int i = 0; i < count; i++) {
            balance[0] += data[i] * data[i] - fetched[i] * fetched[i];
          }
        });
    parts.window.get(Span.of(fetched), 0, parts.at(0, 0));
    epoch.close();
    assertThat(world.allReduceLong(balance[0], Op.SUM))
        .isEqualTo(LongStream.of(fetched).map(value -> value * value).sum());
    parts.window.close();
  }

  /** It holds only if a flush has put the data in place before the release is seen. */
  @Case(ranks = 3)
  static void aLockMadeOfAtomicsGuardsPutsAndGets(
      Communicator world, Buffers buffers, Backing backing) {
    Parts parts = backing.open(world, buffers, LONG, 1);
    Window window = parts.window;
    Epoch epoch = window.lockAll();
    long added =
        Contention.repeat(
            world,
            _ -> {
              while (window.compareAndSwapLong(0, parts.at(0, 0), 0, 1) != 0) {
                Thread.onSpinWait();
              }
              parts.write(1, 0, parts.read(1, 0) + 1);
              window.flush(1);
              window.fetchAndAdd(0, parts.at(0, 0), -1);
            });
    assertThat(parts.read(1, 0)).isEqualTo(added);
    epoch.close();
    window.close();
  }
}
