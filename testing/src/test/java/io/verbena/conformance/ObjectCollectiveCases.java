package io.verbena.conformance;

import static io.verbena.Communicator.NULL_RANK;
import static io.verbena.Communicator.ROOT;
import static io.verbena.conformance.Checks.expectFailure;
import static io.verbena.conformance.Checks.expectRefusal;
import static io.verbena.conformance.Checks.expectUsable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.ObjectChannel;
import io.verbena.ObjectOperations;
import io.verbena.ObjectType;
import io.verbena.Pending;
import io.verbena.Request;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Collectives on objects. Joining texts does not commute, so it shows any wrong order. */
final class ObjectCollectiveCases {
  private record Holder(Object content) {}

  private ObjectCollectiveCases() {}

  /** Rank 1's is too long for an eager message. */
  private static String textOf(int rank) {
    return "<" + rank + (rank == 1 ? "-".repeat(270_000) : "") + ">";
  }

  private static List<String> each(int count, IntFunction<String> text) {
    return IntStream.range(0, count).mapToObj(text).toList();
  }

  private static String joined(int ranks) {
    return ranks == 0 ? null : String.join("", each(ranks, ObjectCollectiveCases::textOf));
  }

  @Case(ranks = {1, 2, 5})
  static void allAtOnce(Communicator world) {
    ObjectOperations<String> texts = world.objects(String.class).async();
    int rank = world.rank();
    int size = world.size();
    String mine = textOf(rank);
    List<String> all = each(size, ObjectCollectiveCases::textOf);
    List<Pending<?>> pending = new ArrayList<>();
    List<Object> expected = new ArrayList<>();
    for (int root : new int[] {size / 3, size - 1}) {
      pending.add(texts.broadcast(rank == root ? mine : null, root));
      expected.add(textOf(root));
      pending.add(texts.gather(mine, root));
      expected.add(rank == root ? all : List.of());
      pending.add(texts.scatter(rank == root ? all : null, root));
      expected.add(mine);
      pending.add(texts.reduce(mine, String::concat, root));
      expected.add(rank == root ? joined(size) : null);
    }
    pending.add(texts.allGather(rank == 0 ? null : mine));
    expected.add(each(size, from -> from == 0 ? null : textOf(from)));
    pending.add(texts.allToAll(each(size, to -> mine + to)));
    expected.add(each(size, from -> textOf(from) + rank));
    pending.add(texts.allReduce(mine, String::concat));
    expected.add(joined(size));
    pending.add(texts.scan(mine, String::concat));
    expected.add(joined(rank + 1));
    pending.add(texts.exclusiveScan(mine, String::concat));
    expected.add(joined(rank));
    for (int i = pending.size() - 1; i >= 0; i--) {
      assertThat((Object) pending.get(i).get()).as("%s", pending.get(i)).isEqualTo(expected.get(i));
    }
  }

  @Case(
      ranks = 5,
      flags = {
        "",
        "--algorithms allreduce=recursive-doubling,reduce=chain,scan=chain,exscan=chain,"
            + "allgather=bruck,gather=binomial"
      })
  static void theFunctionMayChangeItsOperands(Communicator world) {
    var lists = world.objects(new ObjectType<List<Integer>>() {});
    BinaryOperator<List<Integer>> append =
        (lower, higher) -> {
          lower.addAll(higher);
          higher.clear();
          return lower;
        };
    int rank = world.rank();
    List<Integer> all = IntStream.range(0, world.size()).boxed().toList();
    List<Integer> mine = new ArrayList<>(List.of(rank));
    assertThat(lists.allReduce(mine, append)).isEqualTo(all);
    assertThat(lists.reduce(mine, append, 2)).isEqualTo(rank == 2 ? all : null);
    assertThat(lists.scan(mine, append)).isEqualTo(all.subList(0, rank + 1));
    assertThat(lists.exclusiveScan(mine, append))
        .isEqualTo(rank == 0 ? null : all.subList(0, rank));
    assertThat(lists.allGather(mine)).isEqualTo(all.stream().map(List::of).toList());
    assertThat(lists.gather(mine, 4))
        .hasSize(rank == 4 ? 5 : 0)
        .allSatisfy(list -> assertThat(list).isNotSameAs(mine));
    assertThat(mine).containsExactly(rank);
  }

  @Case(ranks = 5)
  static void betweenTwoGroups(Communicator world) {
    boolean isLow = world.rank() < 2;
    try (Communicator half = world.split(isLow ? 0 : 1, 0);
        Communicator both = half.createInter(0, world, isLow ? 2 : 0, 0)) {
      ObjectChannel<String> texts = both.objects(String.class);
      String mine = "" + world.rank();
      List<String> others = isLow ? List.of("2", "3", "4") : List.of("0", "1");
      boolean isRoot = world.rank() == 1;
      int root = isRoot ? ROOT : isLow ? NULL_RANK : 1;
      assertThat(texts.broadcast(mine, root)).isEqualTo(root == NULL_RANK ? null : "1");
      assertThat(texts.gather(mine, root)).isEqualTo(isRoot ? others : List.of());
      assertThat(texts.scatter(others, root)).isEqualTo(isLow ? null : mine);
      assertThat(texts.reduce(mine, String::concat, root)).isEqualTo(isRoot ? "234" : null);
      assertThat(texts.allGather(mine)).isEqualTo(others);
      assertThat(texts.allReduce(mine, String::concat)).isEqualTo(String.join("", others));
      assertThat(texts.allToAll(others.stream().map(to -> mine + to).toList()))
          .isEqualTo(others.stream().map(from -> from + mine).toList());
      expectRefusal(ErrorKind.COMMUNICATOR, () -> texts.scan(mine, String::concat), "scan");
    }
  }

  /** Rank 0 must combine and pass on, but makes no call until the last rank has the result. */
  @Case(ranks = 3)
  static void advancesBesideAReceiveWhileTheProgramComputes(Communicator world) throws IOException {
    ObjectChannel<String> texts = world.objects(String.class);
    Signal finished = Signal.open(world);
    Pending<String> all = texts.async().allReduce(textOf(world.rank()), String::concat);
    if (world.rank() == 0) {
      finished.await();
      texts.send("late", 2, 0);
    } else if (world.rank() == 2) {
      Pending<String> late = texts.async().receive(0, 0);
      assertThat(Request.waitAny(late, all)).isEqualTo(1);
      finished.raise();
      assertThat(late.get()).isEqualTo("late");
    }
    assertThat(all.get()).isEqualTo(joined(3));
  }

  @Case(ranks = 4)
  static void oneRankFails(Communicator world) {
    ObjectChannel<Holder> holders = world.objects(Holder.class);
    int rank = world.rank();
    Holder good = new Holder(textOf(rank));
    for (int culprit : new int[] {0, 3}) {
      Holder mine = rank == culprit ? new Holder(Thread.currentThread()) : good;
      ErrorKind kind = rank == culprit ? ErrorKind.OBJECT : ErrorKind.MISMATCH;
      Object[] words =
          rank == culprit
              ? new Object[] {Holder.class.getName() + ".content"}
              : new Object[] {"failed"};
      expectFailure(world, kind, "allGather", () -> holders.allGather(mine), words);
      expectFailure(world, kind, "broadcast", () -> holders.broadcast(mine, culprit), words);
      expectFailure(world, kind, "allReduce", () -> holders.allReduce(mine, (a, _) -> a), words);
      failsAtLeastOn(rank == 2 || rank == culprit, () -> holders.gather(mine, 2), List.of());
      failsAtLeastOn(rank >= culprit, () -> holders.scan(mine, (_, b) -> b), good);
    }
    List<Holder> tooFew = List.of(good);
    ErrorKind shortage = rank == 1 ? ErrorKind.COUNT : ErrorKind.MISMATCH;
    expectFailure(world, shortage, "scatter", () -> holders.scatter(tooFew, 1));
    expectFailure(world, ErrorKind.ROOT, "gather", () -> holders.gather(good, 4), 4);

    List<BinaryOperator<Holder>> functions =
        List.of(
            (_, _) -> {
              throw new AssertionError("on purpose");
            },
            (_, _) -> new Holder(Thread.currentThread()),
            (a, _) -> world.objects(Holder.class).sendReceive(a, NULL_RANK, 0, NULL_RANK, 0));
    List<String> causes = List.of("on purpose", "Holder.content", "must not call");
    for (int i = 0; i < functions.size(); i++) {
      BinaryOperator<Holder> function = functions.get(i);
      MpiException failure =
          catchThrowableOfType(MpiException.class, () -> holders.allReduce(good, function));
      List<String> messages = world.objects(String.class).allGather(failure.getMessage());
      assertThat(String.join("\n", messages)).contains(causes.get(i));
    }
    assertThat(holders.broadcast(good, 2)).isEqualTo(new Holder(textOf(2)));
    expectUsable(world);
  }

  /** A rank that does not depend on the culprit may hear of it or not, but is never wrong. */
  private static void failsAtLeastOn(boolean mustFail, Supplier<Object> call, Object otherwise) {
    try {
      assertThat(call.get()).isEqualTo(otherwise);
      assertThat(mustFail).as("whether it should have failed").isFalse();
    } catch (MpiException e) {
      assertThat(e.kind()).isIn(ErrorKind.OBJECT, ErrorKind.MISMATCH);
    }
  }
}
