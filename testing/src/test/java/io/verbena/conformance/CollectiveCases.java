package io.verbena.conformance;

import static io.verbena.Datatype.INT;
import static io.verbena.Datatype.LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Collectives;
import io.verbena.Communicator;
import io.verbena.Op;
import io.verbena.Span;
import java.util.List;

/** Every collective against its model, in every form, kind of memory and size. */
final class CollectiveCases {
  private CollectiveCases() {}

  /** Three sizes in a row give each collective its three forms. */
  @Case(ranks = {1, 2, 3, 4, 5, 8})
  static void smallBlocks(Communicator world) {
    CollectiveTrial.sweep(
        world, Collective.of(world), 1000 * world.size(), 0, 1, 8, 24, 61, 1000, 8, 4104, 12_008);
  }

  @Case(ranks = {2, 3, 4, 5, 8})
  static void largeBlocks(Communicator world) {
    CollectiveTrial.sweep(
        world, Effort.sample(Collective.of(world)), 100 * world.size(), 600_048 / world.size());
  }

  /** More than the library's scratch space holds at once. */
  @Case(ranks = {2, 3})
  static void megabytes(Communicator world) {
    CollectiveTrial.sweep(
        world, Effort.sample(Collective.of(world)), world.size(), 3_600_048 / world.size());
  }

  /** Each size goes to a third of the collectives, and the sizes next to it to the others. */
  @Case(ranks = {2, 3})
  static void atEverySize(Communicator world, Buffers buffers) {
    List<Collective> all = Collective.of(world);
    int seed = world.size();
    for (int count : Effort.sample(Sizes.sweepCounts(LONG))) {
      int trials = count <= 1 << 11 ? all.size() / 3 : count <= 1 << 14 ? 1 : 0;
      for (int trial = 0; trial < trials; trial++, seed++) {
        new CollectiveTrial(world, buffers, all.get(seed % all.size()), 8 * count, seed)
            .run(Form.BLOCKING);
      }
    }
  }

  @Case(ranks = 3)
  static void withEveryBufferKind(Communicator world, Buffers buffers) {
    int seed = 0;
    for (Storage storage : Storage.values()) {
      for (int count : new int[] {3, 30_001}) {
        Collectives on = Cycle.pick(Form.values(), ++seed).collectives(world);
        Storage writable = storage.isWritable() ? storage : Storage.ARRAY;
        Region data = buffers.region(storage, INT, Layout.CONTIGUOUS, count).fill(seed);
        Region result = buffers.region(writable, INT, Layout.CONTIGUOUS, count);
        Region mine = world.rank() == 1 ? data : result;
        on.broadcast(mine.span(), 1);
        mine.expect(seed);
        ReductionModel model = new ReductionModel(INT, Op.MAX, 3, count);
        on.allReduce(data.fill(model.input(world.rank())).span(), result.span(), Op.MAX);
        result.expect(model.result());
      }
    }
  }

  /** In each of these some rank only gives, and need not wait for the others. */
  @Case(ranks = {2, 5})
  static void ranksRunFarAhead(Communicator world) throws InterruptedException {
    int runs = Effort.rounds(1500);
    int last = world.size() - 1;
    long[] value = new long[1];
    long[] all = new long[world.size()];
    Span one = Span.of(value);
    for (int run = 0; run < 3 * runs; run++) {
      if (run % runs == 0 && world.rank() == last) {
        Thread.sleep(5);
      }
      value[0] = (long) run + world.rank();
      if (run < runs) {
        world.broadcast(one, 0);
        assertThat(value[0]).isEqualTo(run);
      } else if (run < 2 * runs) {
        world.gather(one, Span.of(all), last);
        assertThat(all[0]).isEqualTo(world.rank() == last ? run : 0);
      } else {
        world.scan(one, Op.MIN);
        assertThat(value[0]).isEqualTo(run);
      }
    }
  }
}
