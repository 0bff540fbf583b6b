package io.verbena.dist;

import static io.verbena.Communicator.ANY_SOURCE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.ErrorKind;
import io.verbena.Mpi;
import io.verbena.MpiException;
import io.verbena.Op;
import io.verbena.Request;
import io.verbena.Span;
import io.verbena.Status;
import io.verbena.Window;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.StringJoiner;

/**
 * Rounds of messages, collectives and windows, with all data checked, for ranks that may be killed
 * at any moment. Given an argument, the survivors repeat a round that has failed.
 */
final class Mortal {
  static final int ROUNDS = 3;
  private static final int LONG_RUN = 36_000;
  private static final int TURNS = 4;

  private Mortal() {}

  static void main(String[] arguments) {
    Mpi.run(
        world -> {
          StringJoiner history = new StringJoiner(" ", "history ", "");
          Communicator team = world;
          for (int round = 0; round < ROUNDS; ) {
            IO.println("round " + round);
            boolean isDone = arguments.length > 0 ? attempt(team, round) : play(team, round);
            history.add(round + (isDone ? " by " : " failed by ") + team.group());
            if (isDone) {
              round++;
            } else {
              team = team.shrink();
            }
          }
          IO.println(history + " says " + world.rank());
        });
  }

  private static boolean attempt(Communicator team, int round) {
    boolean isDone = false;
    try {
      isDone = play(team, round);
    } catch (MpiException e) {
      if (e.kind() != ErrorKind.PEER_LOST && e.kind() != ErrorKind.REVOKED) {
        throw e;
      }
      team.revoke();
    }
    try {
      return team.agree(isDone ? 1 : 0) == 1;
    } catch (MpiException e) {
      require(e.kind() == ErrorKind.PEER_LOST && team.failedGroup().size() > 0, e);
      return false;
    }
  }

  private static boolean play(Communicator team, int round) {
    // Each failure frees these at once, so a peer that went on copying would be found out.
    try (Arena mapped = team.openArena();
        Arena plain = Arena.ofShared()) {
      passOn(team, round, mapped);
      passOn(team, round, plain);
      try (Communicator copy = team.duplicate()) {
        combine(copy, round, mapped);
      }
      Window window = team.allocateWindow(Datatype.LONG, 1 + LONG_RUN);
      try {
        access(team, round, window);
      } catch (MpiException e) {
        window.revoke();
        team.revoke();
        throw e;
      } finally {
        window.close();
      }
    }
    return true;
  }

  private static void passOn(Communicator team, int round, Arena arena) {
    int right = (team.rank() + 1) % team.size();
    int left = (team.rank() + team.size() - 1) % team.size();
    for (int length : new int[] {1, 3000, LONG_RUN}) {
      MemorySegment data = filled(arena, length, 100L * round + team.rank());
      MemorySegment buffer = filled(arena, length, -1);
      Request sent = team.async().send(Span.of(data, Datatype.LONG), right, length);
      try {
        Status status =
            team.receive(Span.of(buffer, Datatype.LONG), ANY_SOURCE, length, new Status());
        require(status.source() == left, status);
        expect(buffer, 100L * round + left);
      } catch (MpiException e) {
        team.revoke();
        throw e;
      } finally {
        sent.await();
      }
    }
  }

  private static void combine(Communicator team, int round, Arena arena) {
    long sum = (long) team.size() * (team.size() - 1) / 2;
    for (int turn = 0; turn < TURNS; turn++) {
      require(team.allReduceLong(team.rank(), Op.SUM) == sum, "a sum");
      team.barrier();
    }
    MemorySegment data = filled(arena, LONG_RUN, team.rank());
    MemorySegment result = filled(arena, LONG_RUN, -1);
    try {
      team.allReduce(Span.of(data, Datatype.LONG), Span.of(result, Datatype.LONG), Op.SUM);
      expect(result, sum);
      int root = round % team.size();
      team.async().broadcast(Span.of(data, Datatype.LONG), root).await();
      expect(data, root);
    } finally {
      data.fill((byte) 7);
    }
    long[] blocks = new long[team.size() * 500];
    Arrays.fill(blocks, team.rank());
    team.allToAll(Span.of(blocks.clone()), Span.of(blocks));
    require(Arrays.stream(blocks).sum() == 500 * sum, "an exchange");
    require(team.objects(Integer.class).allGather(team.rank()).size() == team.size(), "objects");
  }

  private static void access(Communicator team, int round, Window window) {
    int right = (team.rank() + 1) % team.size();
    long[] run = new long[LONG_RUN];
    Arrays.fill(run, round + right);
    window.fence();
    window.put(Span.of(run), right, 1);
    window.fence();
    expect(window.memory().asSlice(Long.BYTES), round + team.rank());
    long[] count = {0};
    for (int turn = 0; turn < TURNS; turn++) {
      try (var _ = window.lockExclusive(0)) {
        window.get(Span.of(count), 0, 0);
        window.flush(0);
        window.put(Span.of(new long[] {count[0] + 1}), 0, 0);
      }
      try (var _ = window.lockAll()) {
        window.fetchAndAdd(0, 0, 1);
        window.accumulate(Span.of(run), right, 1, Op.MAX);
      }
    }
    team.barrier();
    try (var _ = window.lockShared(0)) {
      require(window.fetchAndAdd(0, 0, 0) == 2L * TURNS * team.size(), "a count");
    }
  }

  private static MemorySegment filled(Arena arena, int length, long value) {
    long[] values = new long[length];
    Arrays.fill(values, value);
    return arena.allocateFrom(JAVA_LONG, values);
  }

  private static void expect(MemorySegment longs, long value) {
    long[] found = longs.toArray(JAVA_LONG);
    // Each equals the next.
    int last = found.length - 1;
    require(found[0] == value && Arrays.equals(found, 0, last, found, 1, last + 1), value);
  }

  static void require(boolean isRight, Object what) {
    if (!isRight) {
      throw new AssertionError("wrong: " + what);
    }
  }
}
