package io.verbena.bench.driver;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.verbena.bench.Catalogue;
import io.verbena.bench.Dispatch;
import io.verbena.bench.Family;
import io.verbena.bench.Row;
import io.verbena.bench.Timing;
import io.verbena.bench.compare.Against;
import io.verbena.bench.compare.Conditions;
import io.verbena.bench.compare.Contest;
import io.verbena.bench.results.Results;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/**
 * {@code verbena bench}, in the launcher's process. One thread runs it, and a shutdown hook may end
 * it.
 */
@Command(
    name = "verbena bench",
    customSynopsis = "verbena bench [NAME[:SIZES]...] [options] [JVM options]",
    sortOptions = false,
    description =
        "Measures Verbena. The options from --sizes to --depth take lists, and each combination is"
            + " run.")
public final class Driver {
  private static final int FAILURE = 1;
  private static final int USAGE_ERROR = 2;

  @Mixin private Selection selection = new Selection();

  @Option(
      names = "--runs",
      paramLabel = "N",
      description = "How many jobs measure each row. Default: ${DEFAULT-VALUE}.")
  private String runs = "3";

  @Option(
      names = {"-i", "--iterations"},
      paramLabel = "N",
      description = "Times so many steps after the warm-up. Default: as many as fill 15 batches.")
  private @Nullable String iterations;

  @Option(
      names = "--batch-ms",
      paramLabel = "MS",
      description = "How long a batch of steps lasts. Default: ${DEFAULT-VALUE}.")
  private double batchMillis = 10;

  @Mixin private Against against = new Against();
  @Mixin private Outputs outputs = new Outputs();

  @Option(
      names = "--load",
      paramLabel = "FILE",
      description = "Takes a saved run, and measures nothing.")
  private @Nullable Path saved;

  @Option(
      names = "--label",
      paramLabel = "TEXT",
      description = "What plots call this run. Default: its host and transport.")
  private @Nullable String label;

  @Option(names = "--help", usageHelp = true, hidden = true)
  boolean help;

  private final Launcher launcher;
  private final PrintWriter out;
  private final PrintWriter err;
  private final Logbook logbook = new Logbook();
  private final Progress progress = new Progress();
  private final Contest contest = new Contest(this::note);
  private boolean finished;

  Driver(Launcher launcher, PrintWriter out, PrintWriter err) {
    this.launcher = launcher;
    this.out = out;
    this.err = err;
  }

  /**
   * Gives the exit code. The launcher finds this by its name, and so has only the JDK's types to
   * pass: the rest are the components of a {@link Launcher}.
   *
   * @param runHelp the text about the options that the launcher has taken
   */
  @SuppressWarnings("DefaultCharset") // The streams have their own.
  public static int execute(
      List<String> arguments,
      String runHelp,
      List<String> run,
      int ranks,
      Map<String, String> settings,
      Map<String, Path> dialectJars)
      throws InterruptedException {
    Launcher launcher = new Launcher(run, ranks, settings, dialectJars);
    Driver driver =
        new Driver(launcher, new PrintWriter(System.out, true), new PrintWriter(System.err, true));
    Runtime.getRuntime().addShutdownHook(new Thread(driver::onSignal, "verbena-results"));
    return driver.execute(arguments, runHelp);
  }

  int execute(List<String> arguments, String runHelp) throws InterruptedException {
    CommandLine parser =
        new CommandLine(this)
            .registerConverter(Path.class, Path::of)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setOverwrittenOptionsAllowed(true)
            .setExpandAtFiles(false)
            .setUsageHelpLongOptionsMaxWidth(32);
    try {
      parser.parseArgs(arguments.toArray(String[]::new));
      if (help) {
        parser.getCommandSpec().usageMessage().footer(names());
        out.println(parser.getUsageMessage());
        out.print(runHelp);
        out.flush();
        return 0;
      }
      return saved == null ? measure() : load(saved);
    } catch (ParameterException e) {
      say(e.getMessage() + "; see 'verbena bench --help'");
    } catch (IllegalArgumentException e) {
      say(String.valueOf(e.getMessage()));
    }
    return USAGE_ERROR;
  }

  private String[] names() {
    List<String> lines = new ArrayList<>(List.of("%nBenchmarks, by the suites that hold them:"));
    List<String> suites = new ArrayList<>(Suites.of(launcher).keySet());
    for (Family family : Family.values()) {
      suites.remove(family.toString());
      var members = Catalogue.ALL.stream().filter(each -> each.family() == family).toList();
      lines.add("%n" + family + ": " + Selection.listed(members));
    }
    lines.add("%nOther suites: " + Selection.listed(suites) + ".");
    lines.add("OSU's and IMB's names work too, such as osu_bw and PingPong.");
    return lines.toArray(String[]::new);
  }

  private int load(Path file) {
    if (selection.hasNames()) {
      throw new IllegalArgumentException(
          "--load measures nothing, so it takes no names; --overlay puts a saved run beside a new one");
    }
    if (against.isGiven()) {
      throw new IllegalArgumentException("--load measures nothing, so it takes no --against");
    }
    Results results = Outputs.read(file);
    if (results.ratios().isEmpty()) {
      outputs.refuseMarkdown();
    }
    outputs.prepare();
    return write(label == null ? results : results.withLabel(label)) ? 0 : FAILURE;
  }

  private int measure() throws InterruptedException {
    long runCount = Numbers.number("--runs", runs, 1, 1000);
    Timing timing = timing();
    List<Row> rows = selection.rows(launcher, this::say);
    if (!against.isGiven()) {
      outputs.refuseMarkdown();
    } else if (launcher.settings().containsKey("simulated hosts")) {
      throw new IllegalArgumentException(
          "--against needs real hosts, since no peer can simulate them");
    }
    outputs.prepare();
    contest.enter(against, rows);
    Jobs jobs = new Jobs(launcher, timing, logbook, progress, err);
    progress.start(runCount * rows.size());
    try {
      contest.run(rows, runCount, jobs::run, () -> conditions(timing));
    } catch (IOException | RuntimeException e) {
      finish(e instanceof IOException ? String.valueOf(e.getMessage()) : e.toString());
      return FAILURE;
    }
    return finish(null) && !contest.hasFailures() ? 0 : FAILURE;
  }

  private Conditions conditions(Timing timing) {
    Dispatch.Place place = logbook.place();
    return new Conditions(
        place.hosts(),
        place.settings().getOrDefault("transport", "auto"),
        !"none".equals(launcher.settings().get("bind")),
        timing);
  }

  private void note(String message) {
    progress.makeRoom();
    say(message);
  }

  private Timing timing() {
    if (!(batchMillis >= 0.001 && batchMillis <= 10_000)) {
      throw new IllegalArgumentException(
          "--batch-ms is " + batchMillis + ", but must be from 0.001 to 10000");
    }
    long steps =
        iterations == null ? 0 : Numbers.number("--iterations", iterations, 1, Numbers.LARGEST);
    return new Timing(batchMillis / 1e3, steps);
  }

  /** It also runs at a normal exit, when there is no child and all is written. */
  private synchronized void onSignal() {
    List<ProcessHandle> children = ProcessHandle.current().children().toList();
    children.forEach(ProcessHandle::destroy);
    if (!logbook.isEmpty()) {
      finish("interrupted");
    }
    finished = true;
    children.forEach(child -> child.onExit().completeOnTimeout(child, 5, SECONDS).join());
  }

  /**
   * Writes what has been measured, once. Tells whether that went well.
   *
   * @param cutShortBy why there is no more, or null if that is all
   */
  private synchronized boolean finish(@Nullable String cutShortBy) {
    if (finished) {
      return false;
    }
    finished = true;
    progress.close();
    boolean written = !logbook.isEmpty() && write(results(cutShortBy));
    if (cutShortBy != null) {
      say(cutShortBy + (logbook.isEmpty() ? "" : "; the results are those measured until then"));
    }
    return written;
  }

  private Results results(@Nullable String cutShortBy) {
    Map<String, String> settings = new LinkedHashMap<>();
    if (cutShortBy != null) {
      settings.put("incomplete", cutShortBy);
    }
    settings.put("ranks", Integer.toString(launcher.ranks()));
    settings.put("runs", runs);
    settings.put("batch", batchMillis + " ms");
    if (iterations != null) {
      settings.put("iterations", iterations);
    }
    settings.putAll(launcher.settings());
    return logbook.results(label, settings).withRatios(contest.ratios());
  }

  private boolean write(Results results) {
    List<String> failures = outputs.write(results, out);
    failures.forEach(this::say);
    return failures.isEmpty();
  }

  private void say(String message) {
    err.println("verbena bench: " + message);
  }
}
