package io.verbena.collectives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.sun.management.ThreadMXBean;
import io.verbena.collectives.Job.Layout;
import java.lang.management.ManagementFactory;
import java.util.EnumSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The setting, the choice and the cache. */
class PlansTest {
  private static Plans plans(Layout layout, int size, String setting) {
    return new Plans(layout.teams(size).get(size / 2), Choices.parse(setting));
  }

  @Test
  void aSettingTakesAnyCaseAndSpaces() {
    Plans plans = plans(Layout.SHARED, 6, " AllReduce = Ring , broadcast=K-NOMIAL");
    assertThat(plans.plan(Kind.ALL_REDUCE, 8, 0, true, true).algorithm()).isEqualTo("ring");
    assertThat(plans.plan(Kind.BROADCAST, 1 << 20, 2, true, true).algorithm())
        .isEqualTo("k-nomial");
    assertThat(plans.plan(Kind.BARRIER, 0, 0, true, true).algorithm()).isEqualTo("direct");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          bcast=binomial       | 'bcast' is no collective: choose from [barrier, broadcast,
          scan=ring            | 'ring' is no algorithm for scan: choose from [recursive-doubling, chain, direct]
          ring                 | expected auto, or COLLECTIVE=ALGORITHM
          scan=chain,          | but got ''
          scan=chain,scan=chain| scan is given an algorithm twice
          """)
  void aWrongSettingNamesWhatIsRight(String setting, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Choices.parse(setting))
        .withMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource({
    "SHARED, allreduce=ring, ALL_REDUCE, 8, false, true, direct",
    "SHARED, barrier=direct, BARRIER, 0, true, false, dissemination",
    "SHARED, alltoall=direct, ALL_TO_ALL, 1000000, true, true, pairwise",
    "SHARED, alltoall=direct, ALL_TO_ALL_IN_PLACE, -1, true, true, pairwise",
    "APART, alltoall=bruck, ALL_TO_ALL_IN_PLACE, 8, true, true, linear",
    "APART, scan=direct, SCAN, 8, true, true, recursive-doubling",
    "CYCLIC, reduce=two-level, REDUCE, 1024, false, true, binomial",
  })
  void whatCannotApplyGivesWay(
      Layout layout,
      String setting,
      Kind kind,
      long bytes,
      boolean commutative,
      boolean mayMeet,
      String expected) {
    assertThat(plans(layout, 6, setting).plan(kind, bytes, 0, commutative, mayMeet).algorithm())
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @EnumSource
  void scratchIsBoundedByDefault(Layout layout) {
    for (int size : new int[] {2, 7, 64, 1000}) {
      Plans plans = plans(layout, size, "auto");
      for (Kind kind : EnumSet.range(Kind.BROADCAST, Kind.ALL_GATHER_V)) {
        for (long bytes = 1; bytes < 1L << 40; bytes *= 4) {
          for (boolean commutative : new boolean[] {true, false}) {
            Plan plan = plans.plan(kind, bytes, 0, commutative, true);
            long part =
                Recipe.isVector(kind) ? Math.min(bytes, plan.passBytes()) / plan.parts() : bytes;
            part /= kind == Kind.REDUCE_SCATTER ? size : 1;
            long besideResult = kind == Kind.REDUCE_SCATTER ? 3 * part : 0;
            assertThat((plan.workParts() + plan.spareParts()) * part)
                .as("%s of %d bytes on %d ranks", kind, bytes, size)
                .isLessThanOrEqualTo(Math.max(1 << 20, besideResult));
          }
        }
      }
    }
  }

  @Test
  void askingAgainAllocatesNothing() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    Plans plans = plans(Layout.FOUR_EACH, 64, "auto");
    Kind[] kinds = Kind.values();
    long least = Long.MAX_VALUE;
    // The first time fills the cache, and the JIT may allocate in any one of the others.
    for (int time = 0; time < 5; time++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int root = 0; root < 64; root++) {
        for (Kind kind : kinds) {
          for (long bytes = 8; bytes < 1 << 24; bytes *= 16) {
            plans.plan(kind, bytes, Job.hasRoot(kind) ? root : 0, true, true);
          }
        }
      }
      least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
    }
    assertThat(least).isZero();
  }

  @Test
  void theCacheForgetsWhenItIsFull() {
    Plans plans = plans(Layout.APART, 4096, "broadcast=scatter-allgather, reduce=rabenseifner");
    Plan first = plans.plan(Kind.BROADCAST, 8, 0, true, true);
    assertThat(plans.plan(Kind.BROADCAST, 8, 0, true, true)).isSameAs(first);
    for (int root = 1; root < 4096; root++) {
      plans.plan(Kind.BROADCAST, 8, root, true, true);
      plans.plan(Kind.REDUCE, 8, root, true, true);
    }
    assertThat(plans.plan(Kind.BROADCAST, 8, 0, true, true)).isNotSameAs(first).isEqualTo(first);
  }
}
