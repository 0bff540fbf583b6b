package io.verbena.bench.compare;

import static java.util.stream.Collectors.partitioningBy;

import io.verbena.bench.Benchmark;
import io.verbena.bench.Family;
import io.verbena.bench.Launches;
import io.verbena.bench.Row;
import io.verbena.bench.Timing;
import io.verbena.bench.compare.Commands.Outcome;
import io.verbena.bench.compare.Figures.Figure;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** One C library in one configuration, which runs the twin. For one thread. */
final class Peer {
  private static final Set<String> PLACEMENTS =
      Set.of("H", "host", "hosts", "hostfile", "machinefile", "f");

  final Figures figures;
  private final Path launcher;
  private final List<String> userFlags;
  private final Set<Benchmark> failed = new HashSet<>();
  private Twin twin;
  private boolean hasRun;

  Peer(String name, Twin twin, Path launcher, List<String> userFlags) {
    figures = new Figures(name);
    this.twin = twin;
    this.launcher = launcher;
    this.userFlags = userFlags;
  }

  String name() {
    return figures.name;
  }

  boolean hasFailed() {
    return !failed.isEmpty();
  }

  /**
   * One round of the twin's rows. A benchmark in which the library fails is told of, and left out
   * from then on. Any other failure is thrown.
   */
  void run(List<Row> rows, Conditions job, Duration patience, Consumer<String> notes)
      throws IOException, InterruptedException {
    if (!hasRun) {
      getReady(rows, job);
    }
    Commands commands = twin.commands(patience);
    List<Row> timed = new ArrayList<>();
    for (Row row : rows) {
      if (row.benchmark().isWholeJob()) {
        timeWhole(row, job, commands);
      } else if (!isWindow(row) || twin.library().hasWindows(job)) {
        timed.add(row);
      }
    }
    for (List<Row> together : timed.stream().collect(partitioningBy(Peer::hasThreads)).values()) {
      for (List<Row> left = sound(together); !left.isEmpty(); ) {
        left = sound(timeTogether(left, job, commands, notes));
      }
    }
  }

  private void getReady(List<Row> rows, Conditions job) throws IOException {
    hasRun = true;
    if (!job.isInBlocks() && !isGiven("host")) {
      throw new IOException(
          "the ranks take the hosts in turn, so give %s the same places with --against-flags"
              .formatted(name()));
    }
    if (!job.isOneHost()) {
      twin = twin.shared();
    }
    if (!twin.library().caveat(job).isEmpty()) {
      addCaveat(twin.library().caveat(job));
    }
    if (!twin.library().hasWindows(job) && rows.stream().anyMatch(Peer::isWindow)) {
      addCaveat("has no one-sided path over TCP within a host.");
    }
  }

  private void addCaveat(String rest) {
    figures.caveats.add(name() + " " + rest);
  }

  private static boolean isWindow(Row row) {
    return row.benchmark().family() == Family.ONE_SIDED;
  }

  private static boolean hasThreads(Row row) {
    return row.variant().threads() > 0;
  }

  private List<Row> sound(List<Row> rows) {
    return rows.stream().filter(row -> !failed.contains(row.benchmark())).toList();
  }

  private void timeWhole(Row row, Conditions job, Commands commands)
      throws IOException, InterruptedException {
    Launches.Launch launch =
        () -> launch("whole", List.of(row), job, commands).orFail(failure(row));
    figures.add(row, new Figure(Launches.time(launch, job.timing()).micros(), 0, true));
  }

  /** Gives the rows that a failure has left unmeasured. */
  private List<Row> timeTogether(
      List<Row> rows, Conditions job, Commands commands, Consumer<String> notes)
      throws IOException, InterruptedException {
    Timing timing = job.timing();
    String mode = timing.toWord() + (job.hasDistance() ? ",1" : ",0");
    Outcome outcome = launch(mode, rows, job, commands);
    List<Row> left = new ArrayList<>();
    for (Row row : rows) {
      report(outcome, row, "took ")
          .ifPresentOrElse(text -> figures.add(row, figure(text)), () -> left.add(row));
    }
    if (left.isEmpty() || report(outcome, left.getFirst(), "begins").isEmpty()) {
      outcome.orFail(name() + " has failed");
      if (!left.isEmpty()) {
        throw new IOException(
            name() + " has ended without a figure for " + describe(left.getFirst()));
      }
    } else {
      notes.accept(outcome.complaint(failure(left.getFirst())));
      failed.add(left.getFirst().benchmark());
      addCaveat("has failed in " + left.getFirst().benchmark() + ".");
    }
    return left;
  }

  private String failure(Row row) {
    return name() + " has failed in " + describe(row);
  }

  private static String describe(Row row) {
    return row.benchmark() + " of " + row.bytes() + " bytes";
  }

  /** The rest of the twin's line about a row. A launcher may have put a tag before it. */
  private static Optional<String> report(Outcome outcome, Row row, String verb) {
    String start = Twin.REPORT + Twin.word(row) + " " + verb;
    return outcome
        .output()
        .lines()
        .filter(line -> line.contains(start))
        .map(line -> line.substring(line.indexOf(start) + start.length()))
        .findFirst();
  }

  private static Figure figure(String text) {
    String[] parts = text.split(" ", -1);
    return new Figure(
        Double.parseDouble(parts[0]), Double.parseDouble(parts[1]), parts[2].equals("steady"));
  }

  private Outcome launch(String mode, List<Row> rows, Conditions job, Commands commands)
      throws IOException, InterruptedException {
    String ranks = Integer.toString(job.ranks());
    List<String> command = new ArrayList<>(List.of(launcher.toString(), "-n", ranks));
    // Verbena frees a rank from its core when the program starts threads.
    boolean bound = job.binds() && !job.isCrowded() && !hasThreads(rows.getFirst());
    if (launcher.getFileName().toString().matches("(mpiexec|mpirun|orterun).*")) {
      twin.library().flags(job, bound).stream()
          .filter(flag -> !isGiven(flag.getFirst()))
          .forEach(command::addAll);
    }
    command.addAll(userFlags);
    command.addAll(List.of(twin.program().toString(), ranks, mode));
    rows.forEach(row -> command.add(Twin.word(row)));
    return commands.run(command, twin.library().variables(job));
  }

  /** Whether the user's flags have that option, or another for the same. */
  private boolean isGiven(String option) {
    return userFlags.stream()
        .anyMatch(word -> word.startsWith("-") && topic(word).equals(topic(option)));
  }

  private static String topic(String option) {
    String name = option.replaceAll("^-+|=.*", "");
    return PLACEMENTS.contains(name) ? "host" : name;
  }
}
