package io.verbena.conformance;

import static io.verbena.Datatype.BYTE;
import static io.verbena.Datatype.INT;
import static io.verbena.Datatype.LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.Op;
import io.verbena.Operations;
import io.verbena.PersistentRequest;
import io.verbena.Request;
import io.verbena.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;

/** Broadcasts. Ranks differ in their kinds of buffer and in their layouts. */
final class BroadcastCases {
  private BroadcastCases() {}

  @Case(ranks = {1, 2, 3, 4, 5, 8})
  static void fromEveryRoot(Communicator world, Buffers buffers, Form form) {
    Random random = new Random(world.rank());
    int seed = 0;
    for (int root = 0; root < world.size(); root++) {
      for (int bytes : root == world.size() / 2 ? Sizes.FEW_AND_LARGE : Sizes.FEW) {
        Layout layout = random.nextBoolean() ? Layout.CONTIGUOUS : Layout.BLOCKS;
        Storage storage = Storage.Main.number(random.nextInt(3));
        broadcast(world, form, buffers.region(storage, LONG, layout, bytes / 8), root, seed++);
      }
    }
  }

  @Case(ranks = {2, 3})
  static void atEverySize(Communicator world, Buffers buffers) {
    Slab slab = buffers.slab(Storage.Main.number(world.rank()), BYTE, Sizes.SWEEP.getLast());
    int seed = 0;
    for (int bytes : Sizes.SWEEP) {
      Region region = slab.region(Layout.CONTIGUOUS, bytes);
      broadcast(world, Form.BLOCKING, region, seed % world.size(), seed++);
    }
  }

  @Case(ranks = 3)
  static void withEveryBufferKind(Communicator world, Buffers buffers) {
    int seed = 0;
    for (Storage storage : Storage.values()) {
      for (int count : new int[] {3, 30_001}) {
        Storage own = storage.isWritable() || world.rank() == 1 ? storage : Storage.ARRAY;
        Region region = buffers.region(own, INT, Layout.CONTIGUOUS, count);
        broadcast(world, Cycle.pick(Form.values(), seed), region, 1, seed++);
      }
    }
  }

  private static void broadcast(Communicator world, Form form, Region region, int root, int seed) {
    form.broadcast(world, (world.rank() == root ? region.fill(seed) : region.clear()).span(), root);
    region.expect(seed);
  }

  @Case(ranks = {2, 5})
  static void rootRunsFarAhead(Communicator world) {
    int[] value = new int[1];
    try (PersistentRequest broadcast = world.persistent().broadcast(Span.of(value), 1)) {
      for (int run = 0; run < Effort.rounds(3000); run++) {
        value[0] = world.rank() == 1 ? run : -1;
        if (run % 1000 < 500) {
          broadcast.start();
          broadcast.await();
        } else {
          world.broadcast(Span.of(value), 1);
        }
        assertThat(value[0]).isEqualTo(run);
      }
    }
  }

  /** Ranks wait for them in different orders, with a blocking collective in between. */
  @Case(ranks = {1, 2, 3, 4, 5, 8})
  static void manyCollectivesAreOutstanding(Communicator world, Buffers buffers, Start start) {
    List<Request> requests = new ArrayList<>();
    Region[] regions = new Region[12];
    long[][] sums = new long[regions.length][];
    for (int i = 0; i < regions.length; i++) {
      int root = i % world.size();
      int bytes = Sizes.FEW.get(i % Sizes.FEW.size());
      regions[i] = buffers.bytes(bytes);
      Span span = (world.rank() == root ? regions[i].fill(i) : regions[i]).span();
      long[] sum = new long[1 + bytes / 16];
      Arrays.fill(sum, i);
      sums[i] = sum;
      requests.add(start.of(world, calls -> calls.broadcast(span, root)));
      requests.add(start.of(world, calls -> calls.allReduce(Span.of(sum), Op.SUM)));
      requests.add(start.of(world, Operations::barrier));
    }
    assertThat(world.allReduceLong(world.rank(), Op.MAX)).isEqualTo(world.size() - 1);
    Collections.shuffle(requests, new Random(world.rank()));
    requests.forEach(Request::await);
    for (int i = 0; i < regions.length; i++) {
      regions[i].expect(i);
      assertThat(LongStream.of(sums[i]).distinct()).containsExactly((long) i * world.size());
    }
  }
}
