package io.verbena.conformance;

import static io.verbena.conformance.Checks.expectUsable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.verbena.Blocks;
import io.verbena.Collectives;
import io.verbena.Communicator;
import io.verbena.MpiException;
import io.verbena.Op;
import io.verbena.Request;
import io.verbena.Span;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** The last rank's collective differs from the others'. None may wait, or get what nobody sent. */
final class DisagreementCases {
  private DisagreementCases() {}

  private static Span ints(int count) {
    return Span.of(new int[count]);
  }

  private static boolean isOdd(Communicator world) {
    return world.rank() == world.size() - 1;
  }

  /** What the ranks' calls have thrown, by way of another communicator. */
  private static List<String> failures(Communicator witness, Runnable call) {
    MpiException failure = catchThrowableOfType(MpiException.class, call::run);
    return witness.objects(String.class).allGather(failure == null ? "" : failure.getMessage());
  }

  private static void expectFreshData(Communicator on) {
    for (int root = 0; root < on.size(); root++) {
      int[] fresh = {on.rank()};
      on.broadcast(Span.of(fresh), root);
      assertThat(fresh).containsExactly(root);
    }
    expectUsable(on);
  }

  private static void expectAllToFail(Communicator world, Runnable call, String pattern) {
    assertThat(failures(world, call))
        .allMatch(message -> message.contains(".java:"), "name a source line")
        .anyMatch(message -> message.matches(".*(" + pattern + ").*"), pattern);
  }

  @Case(ranks = {2, 3})
  static void everyRankOfAnExchangeFails(Communicator world, Form form) {
    boolean odd = isOdd(world);
    int size = world.size();
    try (Communicator used = world.duplicate()) {
      Collectives on = form.collectives(used);
      for (int count : new int[] {2, 100_000}) {
        Span usual = ints(count);
        // Twice the length can choose another algorithm, whose first messages are just as long.
        Span longer = ints(2 * count);
        expectAllToFail(
            world, () -> on.allReduce(odd ? longer : usual, Op.SUM), 2 * count + " INT");
        expectAllToFail(
            world, () -> on.allReduce(usual, odd ? Op.MAX : Op.SUM), "MAX.*SUM|SUM.*MAX");
        Span floats = Span.of(new float[count]);
        expectAllToFail(world, () -> on.allReduce(odd ? floats : usual, Op.SUM), "FLOAT");
        expectFreshData(used);
      }
      Span blocks = ints(size * (odd ? 3001 : 3000));
      expectAllToFail(world, () -> on.allGather(blocks), "3001 INT");
      int[] counts = new int[size];
      Arrays.fill(counts, 2);
      counts[odd ? 0 : 1]++;
      Blocks data = Blocks.of(ints(2 * size + 1), counts);
      expectAllToFail(
          world, () -> on.reduceScatterv(data, ints(counts[world.rank()]), Op.SUM), "other counts");
      expectFreshData(used);
    }
  }

  /** A rank that only gives may not notice, but some rank does. */
  @Case(ranks = {2, 3})
  static void differentCallsAndRootsAreNamed(Communicator world) {
    boolean odd = isOdd(world);
    Span mine = Span.of(new int[] {-1});
    try (Communicator used = world.duplicate()) {
      assertThat(failures(world, odd ? used::barrier : () -> used.broadcast(mine, 0)))
          .anyMatch(message -> message.matches(".*barrier\\(.*rank 0 is in broadcast at root 0"));
      expectFreshData(used);
      int last = used.size() - 1;
      assertThat(failures(world, () -> used.broadcast(mine, odd ? 0 : last)))
          .anyMatch(message -> message.matches(".*root=(\\d)\\).* at root (?!\\1)\\d"));
      expectFreshData(used);
      assertThat(failures(world, odd ? () -> used.gather(mine, null, 0) : used::barrier))
          .anyMatch(message -> message.endsWith("is in gather at root 0"));
      expectFreshData(used);
      expectAllToFail(world, odd ? used::duplicate : () -> used.split(0, 0), "is in duplicate");
      expectFreshData(used);
    }
  }

  @Case
  static void aProgramThatOnlyTestsIsToldToo(Communicator world) {
    Request request = world.async().allReduce(ints(1), isOdd(world) ? Op.MIN : Op.SUM);
    MpiException failure =
        catchThrowableOfType(
            MpiException.class,
            () -> {
              while (!request.test()) {
                LockSupport.parkNanos(100_000);
              }
            });
    assertThat(failure).hasMessageContaining("MIN").hasMessageContaining("SUM");
    expectUsable(world);
  }

  /** Two roots only send, so it takes a later call to find what they have left. */
  @Case
  static void twoRootsAreFoundOut(Communicator world) {
    try (Communicator used = world.duplicate()) {
      Runnable calls =
          () -> {
            used.scatter(ints(2), ints(1), used.rank());
            for (int call = 0; call < 4; call++) {
              used.allToAllv(Blocks.of(ints(2), new int[] {1, 1}));
            }
          };
      assertThat(failures(world, calls))
          .anyMatch(message -> message.contains("root 0") && message.contains("root 1"));
    }
  }
}
