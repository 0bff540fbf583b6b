package io.verbena.collectives;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.collectives.Step.Action;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the plans of all ranks together, with sends that complete only when they are received. */
class PlansTest {
  static IntStream sizes() {
    return IntStream.rangeClosed(1, 33);
  }

  @ParameterizedTest
  @MethodSource("sizes")
  void nobodyLeavesABarrierBeforeHearingFromAll(int size) {
    for (Rank rank : simulate(size, 1, each -> new Plans(each, size).barrier())) {
      assertThat(Long.bitCount(rank.heardFrom)).isEqualTo(size);
    }
  }

  @ParameterizedTest
  @MethodSource("sizes")
  void aBroadcastReachesAllFromEveryRoot(int size) {
    for (int each = 0; each < size; each++) {
      int root = each;
      for (Rank rank : simulate(size, 3, other -> new Plans(other, size).broadcast(root))) {
        assertThat(rank.data).containsOnly(1L << root);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("sizes")
  void anAllReduceCountsEveryRankOnce(int size) {
    for (long bytes : new long[] {8, 1 << 30}) {
      for (int count : new int[] {1, size, 3 * size + 1}) {
        for (Rank rank : simulate(size, count, each -> new Plans(each, size).allReduce(bytes))) {
          assertThat(rank.data).containsOnly((1L << size) - 1);
        }
      }
    }
  }

  private static List<Rank> simulate(int size, int count, IntFunction<Plan> plans) {
    List<Rank> ranks =
        IntStream.range(0, size).mapToObj(id -> new Rank(id, plans.apply(id), count)).toList();
    for (boolean moved = true; moved; ) {
      moved = false;
      for (Rank rank : ranks) {
        moved |= rank.run();
        moved |= rank.deliver(ranks);
      }
    }
    for (Rank rank : ranks) {
      assertThat(rank.next).as("steps done by rank " + rank.id).isEqualTo(rank.plan.steps().size());
      assertThat(rank.open).isEmpty();
    }
    return ranks;
  }

  private static final class Rank {
    final int id;
    final Plan plan;
    final long[] data;
    final long[] operand;
    final List<Step> open = new ArrayList<>();
    long heardFrom;
    int next;

    Rank(int id, Plan plan, int count) {
      this.id = id;
      this.plan = plan;
      data = IntStream.range(0, count).mapToLong(_ -> 1L << id).toArray();
      operand = new long[count];
      heardFrom = 1L << id;
    }

    int from(Step step) {
      return (int) plan.start(step.firstPart(), data.length);
    }

    int length(Step step) {
      return (int) plan.start(step.endPart(), data.length) - from(step);
    }

    boolean run() {
      if (next == plan.steps().size()) {
        return false;
      }
      Step step = plan.steps().get(next);
      if (step.action() == Action.WAIT && !open.isEmpty()) {
        return false;
      }
      if (step.action() == Action.REDUCE) {
        for (int index = 0; index < length(step); index++) {
          data[from(step) + index] += operand[index];
        }
      } else if (step.action() != Action.WAIT) {
        open.add(step);
      }
      next++;
      return true;
    }

    boolean deliver(List<Rank> ranks) {
      for (Step send : open) {
        Rank peer = ranks.get(send.peer());
        for (Step receive : peer.open) {
          if (send.action() == Action.SEND
              && receive.action() != Action.SEND
              && receive.peer() == id) {
            assertThat(peer.length(receive)).isEqualTo(length(send));
            boolean direct = receive.action() == Action.RECEIVE;
            long[] target = direct ? peer.data : peer.operand;
            System.arraycopy(
                data, from(send), target, direct ? peer.from(receive) : 0, length(send));
            peer.heardFrom |= heardFrom;
            return open.remove(send) && peer.open.remove(receive);
          }
        }
      }
      return false;
    }
  }
}
