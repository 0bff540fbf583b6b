package mpi;

import io.verbena.MpiException;
import io.verbena.Similarity;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Ranks in an order. Any thread may call. */
public final class Group implements Freeable {
  private io.verbena.@Nullable Group members;

  Group(io.verbena.Group members) {
    this.members = members;
  }

  static io.verbena.Group of(@Nullable Group group) {
    io.verbena.Group members = group == null ? null : group.members;
    if (members == null) {
      throw Refusal.ofNull(MPI.ERR_GROUP, "group");
    }
    return members;
  }

  static int codeOf(Similarity similarity) {
    return switch (similarity) {
      case IDENTICAL -> MPI.IDENT;
      case CONGRUENT -> MPI.CONGRUENT;
      case SIMILAR -> MPI.SIMILAR;
      case UNEQUAL -> MPI.UNEQUAL;
    };
  }

  /** The places of some ranks of one group in another. */
  static int[] translate(IntStream ranks, io.verbena.Group from, io.verbena.Group to) {
    return ranks.map(rank -> from.translate(rank, to)).toArray();
  }

  public int getSize() throws MPIException {
    try {
      return of(this).size();
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public int getRank() throws MPIException {
    try {
      return of(this).rank();
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public static int[] translateRanks(Group group1, int[] ranks1, Group group2) throws MPIException {
    try {
      return translate(Arrays.stream(Refusal.all(ranks1)), of(group1), of(group2));
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public static int compare(Group group1, Group group2) throws MPIException {
    try {
      return codeOf(of(group1).compare(of(group2)));
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public static Group union(Group group1, Group group2) throws MPIException {
    try {
      return new Group(of(group1).union(of(group2)));
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public static Group intersection(Group group1, Group group2) throws MPIException {
    try {
      return new Group(of(group1).intersection(of(group2)));
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public static Group difference(Group group1, Group group2) throws MPIException {
    try {
      return new Group(of(group1).difference(of(group2)));
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public Group incl(int[] ranks) throws MPIException {
    try {
      return new Group(of(this).include(Refusal.all(ranks)));
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public Group excl(int[] ranks) throws MPIException {
    try {
      return new Group(of(this).exclude(Refusal.all(ranks)));
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public Group rangeIncl(int[][] ranges) throws MPIException {
    try {
      return new Group(of(this).includeRanges(rangesOf(ranges)));
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public Group rangeExcl(int[][] ranges) throws MPIException {
    try {
      return new Group(of(this).excludeRanges(rangesOf(ranges)));
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  private static io.verbena.Group.Range[] rangesOf(int[][] ranges) {
    return Arrays.stream(ranges)
        .map(range -> Refusal.first(3, range, "numbers in a range"))
        .map(range -> new io.verbena.Group.Range(range[0], range[1], range[2]))
        .toArray(io.verbena.Group.Range[]::new);
  }

  /** {@link MPI#GROUP_EMPTY} stays as it is. */
  @Override
  public void free() throws MPIException {
    try {
      of(this);
      if (!equals(MPI.GROUP_EMPTY)) {
        members = null;
      }
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public boolean isNull() {
    return members == null;
  }
}
