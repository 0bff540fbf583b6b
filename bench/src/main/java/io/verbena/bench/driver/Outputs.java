package io.verbena.bench.driver;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import io.verbena.bench.compare.RatioTables;
import io.verbena.bench.models.Findings;
import io.verbena.bench.report.Report;
import io.verbena.bench.results.Csv;
import io.verbena.bench.results.Json;
import io.verbena.bench.results.OsuColumns;
import io.verbena.bench.results.ResultFiles;
import io.verbena.bench.results.Results;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The part of a command line that says where results go. For one thread at a time. */
final class Outputs {
  /** A form of text. */
  enum Format {
    OSU,
    CSV,
    JSON,
    MARKDOWN;

    static Format of(Path file) {
      String name = file.toString().toLowerCase(Locale.ROOT);
      return switch (name.substring(Math.max(0, name.lastIndexOf('.')))) {
        case ".csv" -> CSV;
        case ".json" -> JSON;
        case ".md" -> MARKDOWN;
        default -> OSU;
      };
    }

    String text(Results results) {
      return switch (this) {
        case OSU ->
            OsuColumns.of(results) + Findings.text(results) + RatioTables.of(results.ratios());
        case MARKDOWN -> RatioTables.withConditions(results);
        case CSV -> Csv.of(results);
        case JSON -> Json.of(results);
      };
    }
  }

  private interface Writing {
    void run() throws IOException;
  }

  @Option(
      names = "--format",
      paramLabel = "osu|csv|json|markdown",
      description =
          "That of standard output. Default: OSU's columns, the fitted models and the ratios. Markdown has only the ratios.")
  private Format format = Format.OSU;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Also saves the results: as .json, .csv or .md, or else in OSU's columns.")
  private List<Path> files = new ArrayList<>();

  @Option(
      names = "--report",
      paramLabel = "FILE.html",
      description = "Writes a page with plots, the models and the machine.")
  private @Nullable Path report;

  @Option(names = "--plots", paramLabel = "FOLDER", description = "Writes each plot as SVG.")
  private @Nullable Path plots;

  @Option(
      names = "--overlay",
      paramLabel = "FILE",
      description = "Adds a saved run to the plots: JSON, or the text of OSU's benchmarks.")
  private List<Path> overlayFiles = new ArrayList<>();

  private final List<Results> overlays = new ArrayList<>();

  /** Throws {@link IllegalArgumentException} if an output would have nothing to show. */
  void refuseMarkdown() {
    if (format == Format.MARKDOWN
        || files.stream().map(Format::of).toList().contains(Format.MARKDOWN)) {
      throw new IllegalArgumentException(
          "Markdown has only ratios, so it needs a run with --against");
    }
  }

  /** Before anything is measured. Throws {@link IllegalArgumentException} at a mistake. */
  void prepare() {
    if (!overlayFiles.isEmpty() && report == null && plots == null) {
      throw new IllegalArgumentException("--overlay needs --report or --plots");
    }
    overlayFiles.forEach(file -> overlays.add(read(file)));
    Set<Path> taken = new HashSet<>();
    for (Path file : Stream.concat(files.stream(), Stream.ofNullable(report)).toList()) {
      if (!taken.add(file.toAbsolutePath().normalize())) {
        throw new IllegalArgumentException(file + " is named for two outputs");
      }
      rehearse(file, () -> touch(file));
    }
    Path folder = plots;
    if (folder != null) {
      rehearse(
          folder,
          () -> Files.delete(Files.createTempFile(Files.createDirectories(folder), null, null)));
    }
  }

  static Results read(Path file) {
    try {
      return ResultFiles.read(file);
    } catch (IOException e) {
      throw new IllegalArgumentException("cannot read " + file + ": " + cause(e), e);
    }
  }

  private static void rehearse(Path place, Writing writing) {
    try {
      writing.run();
    } catch (IOException e) {
      throw new IllegalArgumentException("cannot write " + place + ": " + cause(e), e);
    }
  }

  /** It leaves no new file, and an old one as it is. */
  private static void touch(Path file) throws IOException {
    boolean existed = Files.exists(file, LinkOption.NOFOLLOW_LINKS);
    Files.write(file, new byte[0], CREATE, APPEND);
    if (!existed) {
      Files.delete(file);
    }
  }

  /** Gives what went wrong. One output's failure does not stop the others. */
  List<String> write(Results results, PrintWriter out) {
    List<String> failures = new ArrayList<>();
    for (Path file : files) {
      attempt(file, () -> Files.writeString(file, Format.of(file).text(results)), failures);
    }
    out.print(format.text(results));
    if (out.checkError()) {
      failures.add("cannot write to standard output");
    }
    List<Results> all = Stream.concat(Stream.of(results), overlays.stream()).toList();
    Path page = report;
    if (page != null) {
      attempt(page, () -> Files.writeString(page, Report.html(all)), failures);
    }
    Path folder = plots;
    if (folder != null) {
      attempt(folder, () -> writePlots(folder, Report.plots(all)), failures);
    }
    return failures;
  }

  private static void writePlots(Path folder, Map<String, String> plots) throws IOException {
    for (Map.Entry<String, String> plot : plots.entrySet()) {
      Files.writeString(folder.resolve(plot.getKey()), plot.getValue());
    }
  }

  private static void attempt(Path place, Writing writing, List<String> failures) {
    try {
      rehearse(place, writing);
    } catch (IllegalArgumentException e) {
      failures.add(String.valueOf(e.getMessage()));
    }
  }

  private static String cause(IOException failure) {
    return switch (failure) {
      case NoSuchFileException _ -> "no such file or folder";
      case AccessDeniedException _ -> "permission denied";
      case FileAlreadyExistsException _ -> "it is not a folder";
      case FileSystemException known when known.getReason() != null -> known.getReason();
      default -> String.valueOf(failure.getMessage());
    };
  }
}
