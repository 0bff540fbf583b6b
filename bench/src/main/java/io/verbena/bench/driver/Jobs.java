package io.verbena.bench.driver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.verbena.bench.Api;
import io.verbena.bench.Bench;
import io.verbena.bench.Dispatch;
import io.verbena.bench.Launches;
import io.verbena.bench.Measurement;
import io.verbena.bench.Row;
import io.verbena.bench.Timing;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Starts the jobs that measure rows, and enters what they tell in the logbook. For one thread. */
final class Jobs {
  private final Launcher launcher;
  private final Timing timing;
  private final Logbook logbook;
  private final Progress progress;
  private final PrintWriter err;

  Jobs(Launcher launcher, Timing timing, Logbook logbook, Progress progress, PrintWriter err) {
    this.launcher = launcher;
    this.timing = timing;
    this.logbook = logbook;
    this.progress = progress;
    this.err = err;
  }

  /** One run of the rows: a job for each API, and others for benchmarks that need their own. */
  Map<Row, Measurement> run(List<Row> rows) throws IOException, InterruptedException {
    Map<Row, Measurement> measured = new LinkedHashMap<>();
    for (List<Row> together :
        rows.stream().collect(groupingBy(Jobs::job, LinkedHashMap::new, toList())).values()) {
      if (!logbook.knowsPlace() && together.getFirst().benchmark().needsOwnJob()) {
        runTogether(Api.VERBENA, Bench.class.getName(), List.of(), measured);
      }
      Row first = together.getFirst();
      if (first.benchmark().isWholeJob()) {
        for (Row row : together) {
          enter(row, timeWhole(row), measured);
        }
      } else {
        Api api = first.variant().api();
        runTogether(api, first.benchmark().mainClass(api), together, measured);
      }
    }
    return measured;
  }

  private static List<?> job(Row row) {
    Api api = row.variant().api();
    return row.benchmark().needsOwnJob() ? List.of(api, row.benchmark()) : List.of(api);
  }

  private void runTogether(Api api, String mainClass, List<Row> rows, Map<Row, Measurement> into)
      throws IOException, InterruptedException {
    List<String> arguments = new ArrayList<>(List.of(Bench.START, timing.toWord()));
    rows.forEach(row -> arguments.add(row.toWord()));
    int exitCode =
        execute(
            launcher.command(api, mainClass, arguments),
            dispatch -> {
              switch (dispatch) {
                case Dispatch.Place place -> logbook.enter(place);
                case Dispatch.Measured(int index, Measurement measurement) ->
                    enter(rows.get(index), measurement, into);
              }
            });
    List<Row> left = rows.stream().filter(row -> !into.containsKey(row)).toList();
    if (exitCode != 0 || !left.isEmpty()) {
      throw failure(exitCode, left.isEmpty() ? "" : " before it had measured " + left.getFirst());
    }
  }

  private void enter(Row row, Measurement measurement, Map<Row, Measurement> into) {
    into.put(row, measurement);
    logbook.enter(row, measurement);
    progress.advance(row);
  }

  private Measurement timeWhole(Row row) throws IOException, InterruptedException {
    Api api = row.variant().api();
    List<String> command =
        launcher.command(api, row.benchmark().mainClass(api), List.of(Long.toString(row.bytes())));
    return Launches.time(() -> launch(command, row), timing);
  }

  private void launch(List<String> command, Row row) throws IOException, InterruptedException {
    int exitCode = execute(command, _ -> {});
    if (exitCode != 0) {
      throw failure(exitCode, " in " + row.benchmark());
    }
  }

  private static IOException failure(int exitCode, String when) {
    return new IOException("the job ended with exit code " + exitCode + when);
  }

  /** The job's own output joins standard error, since standard output is for results. */
  private int execute(List<String> command, Consumer<Dispatch> listener)
      throws IOException, InterruptedException {
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    // All runs must be of one build.
    builder.environment().put("NO_VERBENA_BUILD", "1");
    Process job = builder.start();
    job.getOutputStream().close();
    try (BufferedReader lines = job.inputReader(UTF_8)) {
      for (String line; (line = lines.readLine()) != null; ) {
        String text = line;
        Dispatch.fromLine(line).ifPresentOrElse(listener, () -> say(text));
      }
      return job.waitFor();
    } finally {
      job.destroy();
    }
  }

  private void say(String line) {
    progress.makeRoom();
    err.println(line);
  }
}
