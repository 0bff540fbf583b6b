package io.verbena.bench.compare;

import static java.util.Objects.requireNonNull;

import io.verbena.bench.Api;
import io.verbena.bench.BufferKind;
import io.verbena.bench.Row;
import io.verbena.bench.Variant;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The benchmarks in C, built on one library. The top of its main.c says how it is called. */
record Twin(Path program, Library library) {
  /** What its own lines of output start with. */
  static final String REPORT = "twin-row ";

  private static final Duration PATIENCE = Duration.ofMinutes(5);

  /** Java neither fuses nor reorders floating-point operations, so C must not. */
  private static final List<String> FLAGS =
      List.of("-O3", "-march=native", "-ffp-contract=off", "-pthread");

  private static final List<String> SOURCES =
      List.of(
          "calls.c",
          "collective.c",
          "collective.h",
          "conjugate_gradient.c",
          "distance.c",
          "files.c",
          "jacobi.c",
          "main.c",
          "messages.c",
          "one_sided.c",
          "overlap.c",
          "patterns.c",
          "patterns.h",
          "stopwatch.c",
          "stopwatch.h",
          "strip.c",
          "strip.h",
          "threads.c",
          "workbench.c",
          "workbench.h");

  /** In a new folder, which lasts as long as this JVM. */
  static Twin build(Path compiler) throws IOException, InterruptedException {
    Path folder = untilExit(Files.createTempDirectory("verbena-twin"));
    Path program = untilExit(folder.resolve("twin"));
    List<String> command = new ArrayList<>(List.of(compiler.toString(), "-o", program.toString()));
    command.addAll(FLAGS);
    for (String name : SOURCES) {
      try (InputStream source = requireNonNull(Twin.class.getResourceAsStream("twin/" + name))) {
        Files.copy(source, untilExit(folder.resolve(name)));
      }
      if (name.endsWith(".c")) {
        command.add(folder.resolve(name).toString());
      }
    }
    command.add("-lm");
    // A library in a folder of its own may be unknown to the loader.
    Path lib = compiler.toRealPath().resolveSibling("../lib").normalize();
    if (Files.exists(lib.resolve("libmpi.so"))) {
      command.addAll(List.of("-Xlinker", "-rpath", "-Xlinker", lib.toString()));
    }
    Commands commands = new Commands(untilExit(folder.resolve("log")), PATIENCE);
    commands.run(command, Map.of()).orFail("cannot build the C twin");
    String description =
        commands
            .run(List.of(program.toString(), "version"), Map.of())
            .orFail("cannot start the C twin that " + compiler + " has built");
    return new Twin(program, Library.of(description));
  }

  /** The same program in the current folder, where other hosts may see it. */
  Twin shared() throws IOException {
    Path folder =
        untilExit(Files.createTempDirectory(Path.of("").toAbsolutePath(), "verbena-twin"));
    untilExit(folder.resolve("log"));
    return new Twin(Files.copy(program, untilExit(folder.resolve("twin"))), library);
  }

  Commands commands(Duration patience) {
    return new Commands(program.resolveSibling("log"), patience);
  }

  private static Path untilExit(Path file) {
    file.toFile().deleteOnExit();
    return file;
  }

  static boolean has(Row row) {
    return switch (row.benchmark().family()) {
      case MESSAGES, ONE_SIDED, COLLECTIVES, OVERLAP, FILES, APPLICATIONS -> true;
      case JOBS -> row.benchmark().isWholeJob();
      case SERIALIZATION, MODELS, LIMITS -> false;
    };
  }

  /** C has one interface and one kind of buffer, so one of its rows stands beside several. */
  static Row beside(Row row) {
    Variant own = row.variant();
    Variant plain =
        new Variant(
            Api.VERBENA, own.window(), own.threads(), own.depth(), own.offset(), own.fresh());
    return new Row(row.benchmark(), row.bytes(), BufferKind.ARENA, plain);
  }

  static String word(Row row) {
    Variant variant = row.variant();
    List<Object> parts =
        List.of(
            row.benchmark(),
            row.bytes(),
            variant.window(),
            variant.threads(),
            variant.depth(),
            variant.offset(),
            variant.fresh() ? 1 : 0);
    return String.join(",", parts.stream().map(Object::toString).toList());
  }
}
