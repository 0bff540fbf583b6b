package io.verbena;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Ranks of a job in an order, as one rank of that job sees them. Immutable: any thread may use it.
 * Its operations are local, and take time near their sizes.
 */
public final class Group {
  /** The ranks from {@code first} on, a stride apart, that do not pass {@code last}. */
  public record Range(int first, int last, int stride) {}

  private final int[] members;
  private final int viewer;

  /** Each member's job rank in the high half and its rank here in the low, sorted. */
  private final long[] index;

  private Group(int[] members, int viewer) {
    this.members = members;
    this.viewer = viewer;
    index = new long[members.length];
    for (int rank = 0; rank < members.length; rank++) {
      index[rank] = (long) members[rank] << Integer.SIZE | rank;
    }
    Arrays.sort(index);
    for (int at = 1; at < index.length; at++) {
      if (index[at] >> Integer.SIZE == index[at - 1] >> Integer.SIZE) {
        throw Mistakes.of(
            ErrorKind.RANK,
            "entries " + (int) index[at - 1] + " and " + (int) index[at] + " name the same rank");
      }
    }
  }

  /**
   * For the library: these ranks of the whole job, seen from that one.
   *
   * @hidden
   */
  public static Group ofJobRanks(int[] members, int viewer) {
    return new Group(members.clone(), viewer);
  }

  /** The group of no ranks, which is the same in every job. */
  public static Group empty() {
    return new Group(new int[0], Communicator.UNDEFINED);
  }

  public int size() {
    return members.length;
  }

  /** This rank's place in it, or {@link Communicator#UNDEFINED}. */
  public int rank() {
    return rankOf(viewer);
  }

  /** A member's rank in the whole job. */
  public int jobRank(int rank) {
    if (rank < 0 || rank >= members.length) {
      throw Mistakes.of(ErrorKind.RANK, rank + " is not a rank in a group of " + members.length);
    }
    return members[rank];
  }

  /** The place in it of a rank of the whole job, or {@link Communicator#UNDEFINED}. */
  public int rankOf(int jobRank) {
    if (jobRank >= 0 && jobRank < members.length && members[jobRank] == jobRank) {
      return jobRank;
    }
    int found = Arrays.binarySearch(index, (long) jobRank << Integer.SIZE);
    int at = found >= 0 ? found : -found - 1;
    return at < index.length && index[at] >> Integer.SIZE == jobRank
        ? (int) index[at]
        : Communicator.UNDEFINED;
  }

  /** A member's place in another group, or UNDEFINED. The null rank stays what it is. */
  public int translate(int rank, Group other) {
    return rank == Communicator.NULL_RANK ? rank : other.rankOf(jobRank(rank));
  }

  private boolean has(int jobRank) {
    return rankOf(jobRank) >= 0;
  }

  private Group of(IntStream jobRanks) {
    return new Group(jobRanks.toArray(), viewer);
  }

  /** Those members, in that order. */
  public Group include(int... ranks) {
    return of(Arrays.stream(ranks).map(this::jobRank));
  }

  /** All members but those, in their order. */
  public Group exclude(int... ranks) {
    return difference(include(ranks));
  }

  /** The members in those ranges, in that order. */
  public Group includeRanges(Range... ranges) {
    return include(Arrays.stream(ranges).flatMapToInt(this::ranksIn).limit(size() + 1L).toArray());
  }

  /** All members but those in the ranges. */
  public Group excludeRanges(Range... ranges) {
    return difference(includeRanges(ranges));
  }

  private IntStream ranksIn(Range range) {
    long distance = (long) range.last() - range.first();
    if (range.stride() == 0 || distance * range.stride() < 0) {
      throw Mistakes.of(ErrorKind.RANK, range + " never reaches its last rank");
    }
    return IntStream.iterate(range.first(), rank -> rank + range.stride())
        .limit(distance / range.stride() + 1);
  }

  /** This group's members, then the other's that are new. */
  public Group union(Group other) {
    if (members.length == 0) {
      // It may not know which rank is looking.
      return other;
    }
    return of(
        IntStream.concat(Arrays.stream(members), Arrays.stream(other.difference(this).members)));
  }

  /** This group's members that the other has too. */
  public Group intersection(Group other) {
    return of(Arrays.stream(members).filter(other::has));
  }

  /** This group's members that the other lacks. */
  public Group difference(Group other) {
    return of(Arrays.stream(members).filter(member -> !other.has(member)));
  }

  public Similarity compare(Group other) {
    if (equals(other)) {
      return Similarity.IDENTICAL;
    }
    return size() == other.size() && Arrays.stream(members).allMatch(other::has)
        ? Similarity.SIMILAR
        : Similarity.UNEQUAL;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Group group && Arrays.equals(members, group.members);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(members);
  }

  /** Its members' ranks in the whole job. */
  @Override
  public String toString() {
    return "Group" + Arrays.toString(members);
  }
}
