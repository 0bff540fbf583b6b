package mpi;

import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Similarity;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Ranks of the job in an order. Any thread may use it. */
public class Group implements Freeable {
  public static final int EMPTY = 3;

  /** {@link #EMPTY} for a group of no ranks, and otherwise {@link MPI#UNDEFINED}. */
  public int code;

  private final io.verbena.@Nullable Group members;

  Group(io.verbena.@Nullable Group members) {
    this.members = members;
    code = members != null && members.size() == 0 ? EMPTY : MPI.UNDEFINED;
  }

  static io.verbena.Group membersOf(@Nullable Group group) {
    if (group == null || group.members == null) {
      throw new MpiException(ErrorKind.COMMUNICATOR, "the group is null");
    }
    return group.members;
  }

  static int codeOf(Similarity similarity) {
    return switch (similarity) {
      case IDENTICAL -> MPI.IDENT;
      case CONGRUENT -> MPI.CONGRUENT;
      case SIMILAR -> MPI.SIMILAR;
      case UNEQUAL -> MPI.UNEQUAL;
    };
  }

  private static Group make(String call, Supplier<io.verbena.Group> maker) {
    return new Group(Errors.call(call, maker));
  }

  public int Size() throws MPIException {
    return Errors.call("Size", () -> membersOf(this).size());
  }

  /** This rank's place in it, or {@link MPI#UNDEFINED}. */
  public int Rank() throws MPIException {
    return Errors.call("Rank", () -> Ranks.outward(membersOf(this).rank()));
  }

  public static int[] Translate_ranks(Group group1, int[] ranks1, Group group2)
      throws MPIException {
    return Errors.call(
        "Translate_ranks",
        () ->
            Arrays.stream(Errors.required(ranks1, "ranks"))
                .map(
                    rank -> membersOf(group1).translate(Ranks.destination(rank), membersOf(group2)))
                .map(Ranks::outward)
                .toArray());
  }

  public static int Compare(Group group1, Group group2) throws MPIException {
    return Errors.call("Compare", () -> codeOf(membersOf(group1).compare(membersOf(group2))));
  }

  public static Group Union(Group group1, Group group2) throws MPIException {
    return make("Union", () -> membersOf(group1).union(membersOf(group2)));
  }

  public static Group Intersection(Group group1, Group group2) throws MPIException {
    return make("Intersection", () -> membersOf(group1).intersection(membersOf(group2)));
  }

  public static Group Difference(Group group1, Group group2) throws MPIException {
    return make("Difference", () -> membersOf(group1).difference(membersOf(group2)));
  }

  public Group Incl(int[] ranks) throws MPIException {
    return make("Incl", () -> membersOf(this).include(Errors.required(ranks, "ranks")));
  }

  public Group Excl(int[] ranks) throws MPIException {
    return make("Excl", () -> membersOf(this).exclude(Errors.required(ranks, "ranks")));
  }

  /** Each range is a first rank, a last rank and a stride. */
  public Group Range_incl(int[][] ranges) throws MPIException {
    return make("Range_incl", () -> membersOf(this).includeRanges(rangesOf(ranges)));
  }

  public Group Range_excl(int[][] ranges) throws MPIException {
    return make("Range_excl", () -> membersOf(this).excludeRanges(rangesOf(ranges)));
  }

  private static io.verbena.Group.Range[] rangesOf(int[][] ranges) {
    var converted = new io.verbena.Group.Range[Errors.required(ranges, "ranges").length];
    for (int index = 0; index < converted.length; index++) {
      int[] range = Errors.required(ranges[index], "range");
      Errors.requireLength(range.length, 3, "numbers in a range");
      converted[index] = new io.verbena.Group.Range(range[0], range[1], range[2]);
    }
    return converted;
  }

  @Override
  public void free() {}

  /** Programs call this to free it. It is empty, so the collector ignores it. */
  @Override
  @SuppressWarnings({"deprecation", "removal", "Finalize"})
  public void finalize() throws MPIException {}
}
