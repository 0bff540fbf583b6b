package io.verbena.bench.compare;

import io.verbena.bench.Benchmark;
import io.verbena.bench.BufferKind;
import io.verbena.bench.Family;
import io.verbena.bench.Row;
import io.verbena.bench.Selection;
import io.verbena.bench.Statistics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The program behind {@code bench/compare}. For one thread. */
@Command(
    name = "bench/compare",
    description = "Runs Verbena and the C libraries in turn, and prints a Markdown table.")
public final class Compare implements Callable<Integer> {
  @Mixin private Selection selection = new Selection();

  @Option(names = "--transport", description = "shm (the default), or tcp on loopback.")
  private Transport transport = Transport.SHM;

  @Option(
      names = {"-n", "--ranks"},
      paramLabel = "N",
      description = "The size of the job (default: 2). Collectives and files take another.")
  private int ranks = 2;

  @Option(names = "--rounds", paramLabel = "N", description = "Runs of each library (default: 3).")
  private int rounds = 3;

  @Option(
      names = "--peers",
      paramLabel = "FOLDER",
      defaultValue = "${env:MPI_PEERS:-${sys:user.home}/.cache/verbena/peers}",
      description = "Where conda-forge's libraries go: $MPI_PEERS, or ~/.cache/verbena/peers.")
  private Path peers = Path.of("");

  @Option(names = "--checkout", hidden = true)
  private Path checkout = Path.of("").toAbsolutePath();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this text.")
  boolean help;

  private Compare() {}

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Compare()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  @Override
  public Integer call() throws InterruptedException {
    try {
      compare();
      return 0;
    } catch (IllegalArgumentException | IOException e) {
      System.err.println("bench/compare: " + e.getMessage());
      return e instanceof IOException ? 1 : 2;
    }
  }

  private void compare() throws IOException, InterruptedException {
    if (rounds < 1) {
      throw new IllegalArgumentException("--rounds is " + rounds + ", but must be at least 1");
    }
    if (ranks < 1) {
      throw new IllegalArgumentException("--ranks is " + ranks + ", but must be at least 1");
    }
    if (selection.includesMemory()) {
      throw new IllegalArgumentException("memory has no C twin; run bin/verbena bench memory");
    }
    List<Row> rows = selection.rows(ranks);
    List<Benchmark> benchmarks = rows.stream().map(Row::benchmark).distinct().toList();
    List<String> options = selection.options();

    List<Contender> contenders = new ArrayList<>();
    List<String> verbena =
        Commands.words(
            checkout.resolve("bin/verbena"), "bench -n " + ranks + " --transport " + transport);
    contenders.add(new Contender("Verbena", verbena, true));
    contenders.addAll(new Peers(checkout, peers, ranks).prepare(transport));
    List<Figures> figures =
        contenders.stream().map(each -> new Figures(each.name(), each.oneSided())).toList();

    // In turn, so that a machine whose speed drifts favours nobody.
    for (int round = 1; round <= rounds; round++) {
      for (int index = 0; index < contenders.size(); index++) {
        Contender contender = contenders.get(index);
        System.err.println("round " + round + " of " + rounds + ": " + contender.name());
        figures.get(index).add(contender.run(benchmarks, options));
      }
    }
    print(new Comparison(figures.getFirst(), figures.subList(1, figures.size())), rows);
  }

  private void print(Comparison all, List<Row> rows) throws IOException {
    for (Comparison comparison : all.byDistance()) {
      double distance = Statistics.median(comparison.distances());
      if (distance > 0) {
        System.out.printf("With a cache line taking %.0f ns between the cores:%n%n", distance);
      }
      System.out.println(comparison.table(rows));
      printSummaries(comparison, rows);
      System.out.println();
    }
    System.out.printf(
        """
        - Times are microseconds per operation over %s, the median over %d round(s); ~ marks one that
          never became steady. The ratio is the fastest peer's time divided by Verbena's.
        - %d ranks; %s, %d cores, Java %s.
        """,
        transport,
        rounds,
        ranks,
        processor(),
        Runtime.getRuntime().availableProcessors(),
        Runtime.version());
  }

  private void printSummaries(Comparison comparison, List<Row> rows) {
    for (Family family : rows.stream().map(row -> row.benchmark().family()).distinct().toList()) {
      for (BufferKind kind : List.of(BufferKind.ARENA, BufferKind.ARRAY)) {
        List<Row> judged = transport.judgedRows(kind, family, ranks);
        if (!judged.isEmpty()) {
          String summary = comparison.summary(judged, "judged " + family.rows());
          System.out.println("- With " + kind + " buffers, " + summary);
        }
      }
    }
    System.out.println("- In all, " + comparison.summary(rows, "rows above"));
  }

  private static String processor() throws IOException {
    return Files.readAllLines(Path.of("/proc/cpuinfo")).stream()
        .filter(line -> line.startsWith("model name"))
        .map(line -> line.substring(line.indexOf(':') + 1).strip())
        .findFirst()
        .orElse(System.getProperty("os.arch"));
  }
}
