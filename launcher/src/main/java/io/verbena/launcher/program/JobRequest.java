package io.verbena.launcher.program;

import io.verbena.launcher.hosts.Placement;
import io.verbena.spi.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A checked command line. Any thread may use it.
 *
 * @param programs in the order of their ranks
 * @param inputRank the rank that reads standard input, or {@link #NO_RANK}
 * @param debuggedRank the rank that waits for a debugger, or {@link #NO_RANK}
 * @param dryRun whether to print the placement and start nothing
 */
public record JobRequest(
    List<Program> programs,
    Placement placement,
    Settings settings,
    Dialect dialect,
    int inputRank,
    int debuggedRank,
    Tagging tagging,
    @Nullable Duration timeout,
    boolean dryRun) {
  public static final int NO_RANK = -1;

  /** What goes before each line of output. */
  public enum Tagging {
    NONE,
    /** As Hydra writes it. */
    RANK,
    /** As Open MPI writes it. */
    RANK_AND_STREAM;

    public String prefix(int rank, boolean standardError) {
      return switch (this) {
        case NONE -> "";
        case RANK -> "[" + rank + "] ";
        case RANK_AND_STREAM -> "[1," + rank + (standardError ? "]<stderr>:" : "]<stdout>:");
      };
    }
  }

  public int ranks() {
    return placement.ranks();
  }

  /** The index of the rank's program. */
  public int programNumber(int rank) {
    int number = 0;
    for (int end = programs.getFirst().ranks(); end <= rank; ) {
      end += programs.get(++number).ranks();
    }
    return number;
  }

  /** What the rank's {@code main} gets. MPJ Express puts three words before the user's. */
  public List<String> arguments(int rank) {
    Program program = programs.get(programNumber(rank));
    List<String> arguments = new ArrayList<>();
    if (dialect == Dialect.MPJ && program.form().isUsersJava()) {
      arguments.addAll(List.of(Integer.toString(rank), Integer.toString(ranks()), "smpdev"));
    }
    arguments.addAll(program.arguments());
    return arguments;
  }
}
