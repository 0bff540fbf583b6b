package io.verbena.file;

import static java.util.Objects.requireNonNull;

import io.verbena.Communicator;
import io.verbena.ErrorHandler;
import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Request;
import io.verbena.Span;
import io.verbena.layer.LayerSupport;
import java.time.Duration;
import java.util.Comparator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The ranks that have opened a file, on a communicator of their own. Every collective call starts
 * and ends with a meeting, at which a failure on any rank becomes a failure on all. Collectives are
 * for one thread at a time.
 */
final class Team {
  /** How long a rank that is throwing an exception waits for the others. */
  static final Duration PATIENCE = Duration.ofSeconds(2);

  /** A rank's row: whether it has failed, a hash of its call, and the values that it shows. */
  private static final int FAILED = 0;

  private static final int CALL = 1;
  private static final int HEAD = 2;
  private static final int VALUES = 4;
  private static final int ROW = HEAD + VALUES;

  final Communicator ranks;
  final LayerSupport support;
  final int rank;
  final int size;
  final int hosts;

  /** The first rank of each host, then the second of each, and so on. */
  private final int[] spread;

  private final long[] rows;
  private final Span table;

  Team(Communicator parent) {
    // Unlike a duplicate, this calls no function of the program's for its attributes.
    ranks = requireNonNull(parent.split(0, parent.rank()));
    ranks.setErrorHandler(ErrorHandler.THROW);
    support = LayerSupport.of(ranks.job());
    rank = ranks.rank();
    size = ranks.size();
    int[] placeOnHost = new int[size];
    try (Communicator host = ranks.splitByHost()) {
      placeOnHost[rank] = host.rank();
    }
    ranks.allGather(Span.of(placeOnHost));
    hosts = (int) IntStream.of(placeOnHost).filter(place -> place == 0).count();
    spread =
        IntStream.range(0, size)
            .boxed()
            .sorted(Comparator.comparingInt(each -> placeOnHost[each]))
            .mapToInt(Integer::intValue)
            .toArray();
    rows = new long[size * ROW];
    table = Span.of(rows);
  }

  int aggregator(int index) {
    return spread[index];
  }

  /**
   * Throws on all ranks if any has failed, or if they are in different calls.
   *
   * @param call with those of its arguments that must be the same on all ranks
   * @param values for the others to read, until the next meeting
   */
  void meet(String call, @Nullable MpiException failure, long... values) {
    show(call, failure);
    System.arraycopy(values, 0, rows, rank * ROW + HEAD, values.length);
    ranks.allGather(table);
    judge(call, failure);
  }

  /**
   * As {@link #meet}, for a call that an exception may have led this rank alone to make.
   *
   * @return false if that is so, and the others have not come
   */
  boolean meetUnlessUnwinding(String call) {
    show(call, null);
    Request meeting = ranks.async().allGather(table);
    if (!meeting.await(PATIENCE)) {
      if (LayerSupport.isUnwinding()) {
        return false;
      }
      meeting.await();
    }
    judge(call, null);
    return true;
  }

  private void show(String call, @Nullable MpiException failure) {
    rows[rank * ROW + FAILED] = failure == null ? 0 : 1;
    rows[rank * ROW + CALL] = hash(call);
  }

  private void judge(String call, @Nullable MpiException failure) {
    for (int other = 0; other < size; other++) {
      if (rows[other * ROW + FAILED] != 0) {
        throw share(failure, other);
      }
    }
    for (int other = 1; other < size; other++) {
      if (rows[other * ROW + CALL] != rows[CALL]) {
        throw new MpiException(
            ErrorKind.MISMATCH,
            "rank 0 is in %s, but rank %d is in %s"
                .formatted(wordsOf(0, call), other, wordsOf(other, call)));
      }
    }
  }

  /** Runs a step on every rank, and throws on all if it has failed on any. */
  void together(String call, Failures.Step step) {
    meet(call, Failures.of(step));
  }

  /** What a rank showed at the last meeting. */
  long value(int of, int index) {
    return rows[of * ROW + HEAD + index];
  }

  boolean isSetOnAny(int index) {
    return IntStream.range(0, size).anyMatch(each -> value(each, index) != 0);
  }

  /** Gives this rank's own failure, or else that of the first rank which has one. */
  private MpiException share(@Nullable MpiException own, int first) {
    String kind = wordsOf(first, own == null ? "" : own.kind().name());
    String cause = wordsOf(first, own == null ? "" : String.valueOf(own.getMessage()));
    return own != null
        ? own
        : new MpiException(ErrorKind.valueOf(kind), "on rank " + first + ": " + cause);
  }

  private String wordsOf(int speaker, String own) {
    return ranks.objects(String.class).broadcast(own, speaker);
  }

  private static long hash(String call) {
    long hash = 0;
    for (int index = 0; index < call.length(); index++) {
      hash = (hash + call.charAt(index)) * 0x9e3779b97f4a7c15L;
    }
    return hash;
  }
}
