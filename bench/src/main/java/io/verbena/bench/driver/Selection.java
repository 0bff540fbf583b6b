package io.verbena.bench.driver;

import static java.util.stream.Collectors.joining;

import io.verbena.bench.Api;
import io.verbena.bench.Benchmark;
import io.verbena.bench.BufferKind;
import io.verbena.bench.Catalogue;
import io.verbena.bench.Parameter;
import io.verbena.bench.Row;
import io.verbena.bench.Variant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** The part of a command line that says what to measure. For one thread. */
final class Selection {
  /** They are arguments of the job. */
  private static final int MOST_ROWS = 4096;

  private static final int MOST_IN_FLIGHT = 32_768;

  /** Whether each step writes what it sends and reads what it receives. */
  enum Data {
    REUSED,
    FRESH
  }

  @Parameters(
      paramLabel = "NAME[:SIZES]",
      description = "A benchmark or a suite, perhaps with sizes of its own. Default: overview.")
  private List<String> names = new ArrayList<>();

  @Option(
      names = {"-m", "--sizes"},
      paramLabel = "SIZES",
      description =
          "Bytes of a message, or of a collective's block: 8,1k,300001. A range doubles, as in"
              + " 1:4m, or has a step, as in 8:1m:x8 and 0:256:+16.")
  private @Nullable String sizes;

  @Option(
      names = "--buffer",
      split = ",",
      paramLabel = "KIND",
      description = "Any of ${COMPLETION-CANDIDATES}; the last two are NIO's. Default: arena.")
  private List<BufferKind> kinds = new ArrayList<>();

  @Option(
      names = "--offset",
      paramLabel = "BYTES",
      description = "How far past an aligned place each buffer starts. Default: 0.")
  private @Nullable String offsets;

  @Option(
      names = "--data",
      split = ",",
      paramLabel = "USE",
      description =
          "reused, the default; or fresh, which is written before each send and read"
              + " after each receive.")
  private List<Data> data = new ArrayList<>();

  @Option(
      names = "--api",
      split = ",",
      paramLabel = "API",
      converter = ApiWord.class,
      description = "The dialect: openmpi, mpj, or none for io.verbena. Default: none.")
  private List<Api> apis = List.of(Api.VERBENA);

  @Option(
      names = {"-W", "--window"},
      paramLabel = "N",
      description = "The operations in flight in a stream. Default: 64.")
  private @Nullable String windows;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "Those of each rank in threadlatency. Default: 2.")
  private @Nullable String threads;

  @Option(
      names = "--depth",
      paramLabel = "N",
      description = "The receives that matching posts. Default: 2048.")
  private @Nullable String depths;

  boolean hasNames() {
    return !names.isEmpty();
  }

  /**
   * Throws {@link IllegalArgumentException} at a mistake. What a suite has, but the job or a
   * dialect cannot run, is left out with a note.
   */
  List<Row> rows(Launcher launcher, Consumer<String> notes) {
    Map<String, List<Pick>> suites = Suites.of(launcher);
    Set<Row> rows = new LinkedHashSet<>();
    for (Api api : apis) {
      List<Variant> variants = variants(api);
      Set<Benchmark> leftOut = new LinkedHashSet<>();
      for (String word : hasNames() ? names : List.of(Suites.OVERVIEW)) {
        String[] parts = word.split(":", 2);
        String chosen = parts.length > 1 ? parts[1] : sizes;
        List<Long> chosenSizes =
            chosen == null
                ? List.of()
                : Numbers.parse(parts.length > 1 ? word : "--sizes", chosen, 0, Numbers.LARGEST);
        for (Pick pick : suitable(picks(parts[0], suites), launcher.ranks(), api, leftOut)) {
          add(rows, pick, chosenSizes, variants, launcher.ranks());
        }
      }
      if (hasNames() && !leftOut.isEmpty()) {
        notes.accept(
            "left out, as not for %d ranks or not for %s: %s"
                .formatted(launcher.ranks(), api, listed(leftOut)));
      }
    }
    refuseIdleOptions(rows);
    return List.copyOf(rows);
  }

  private static List<Pick> picks(String name, Map<String, List<Pick>> suites) {
    return Catalogue.find(name)
        .map(benchmark -> List.of(Pick.of(benchmark)))
        .or(() -> Optional.ofNullable(suites.get(Catalogue.plain(name))))
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "'%s' is not a benchmark; the benchmarks are %s; the suites are %s"
                        .formatted(name, listed(Catalogue.ALL), listed(suites.keySet()))));
  }

  /** Some must be left. */
  private static List<Pick> suitable(List<Pick> picks, int ranks, Api api, Set<Benchmark> leftOut) {
    List<Pick> suitable = new ArrayList<>();
    for (Pick pick : picks) {
      if (pick.benchmark().obstacle(ranks, api).isEmpty()) {
        suitable.add(pick);
      } else {
        leftOut.add(pick.benchmark());
      }
    }
    if (suitable.isEmpty()) {
      throw new IllegalArgumentException(
          picks.getFirst().benchmark().obstacle(ranks, api).orElseThrow());
    }
    return suitable;
  }

  /** Each combination of the options, with reused data. */
  private List<Variant> variants(Api api) {
    List<Variant> variants = new ArrayList<>();
    for (int window : counts("--window", windows, 64, 1, MOST_IN_FLIGHT)) {
      for (int count : counts("--threads", threads, 2, 1, 256)) {
        for (int depth : counts("--depth", depths, 2048, 1, MOST_IN_FLIGHT)) {
          for (int offset : counts("--offset", offsets, 0, 0, 4095)) {
            variants.add(new Variant(api, window, count, depth, offset, false));
            requireFew(variants.size());
          }
        }
      }
    }
    return variants;
  }

  private static List<Integer> counts(
      String option, @Nullable String text, int usual, int least, int most) {
    return text == null
        ? List.of(usual)
        : Numbers.parse(option, text, least, most).stream().map(Long::intValue).toList();
  }

  private void add(
      Set<Row> rows, Pick pick, List<Long> chosenSizes, List<Variant> variants, int ranks) {
    for (Variant variant : variants) {
      for (Data use : data.isEmpty() ? List.of(pick.fresh() ? Data.FRESH : Data.REUSED) : data) {
        for (BufferKind kind : kinds(pick, variant.api())) {
          for (long size : chosenSizes.isEmpty() ? pick.sizes() : chosenSizes) {
            Row row = pick.benchmark().row(size, kind, variant.withFresh(use == Data.FRESH));
            long largest = pick.benchmark().largestSize(row.variant(), ranks);
            // A usual sweep just ends sooner.
            if (row.bytes() <= largest) {
              rows.add(row);
              requireFew(rows.size());
            } else if (!chosenSizes.isEmpty() || size == pick.sizes().getFirst()) {
              throw new IllegalArgumentException(
                  "%s takes sizes up to %d here, where a buffer reaches 1 GiB, not %d"
                      .formatted(pick.benchmark(), largest, size));
            }
          }
        }
      }
    }
  }

  private List<BufferKind> kinds(Pick pick, Api api) {
    List<BufferKind> wanted = kinds.isEmpty() ? pick.kinds() : kinds;
    List<BufferKind> taken = wanted.stream().filter(api.kinds()::contains).toList();
    if (taken.isEmpty() && !kinds.isEmpty()) {
      throw new IllegalArgumentException(
          "--buffer is %s, but %s takes %s".formatted(listed(kinds), api, listed(api.kinds())));
    }
    return taken.isEmpty() ? api.kinds().subList(0, 1) : taken;
  }

  private static void requireFew(int rows) {
    if (rows > MOST_ROWS) {
      throw new IllegalArgumentException(
          "that is more than " + MOST_ROWS + " rows; choose fewer benchmarks, sizes or variants");
    }
  }

  private void refuseIdleOptions(Set<Row> rows) {
    refuseIdle(sizes != null, "--sizes", Parameter.SIZE, rows);
    refuseIdle(!kinds.isEmpty(), "--buffer", Parameter.BUFFER, rows);
    refuseIdle(offsets != null, "--offset", Parameter.OFFSET, rows);
    refuseIdle(data.contains(Data.FRESH), "--data", Parameter.DATA, rows);
    refuseIdle(windows != null, "--window", Parameter.WINDOW, rows);
    refuseIdle(threads != null, "--threads", Parameter.THREADS, rows);
    refuseIdle(depths != null, "--depth", Parameter.DEPTH, rows);
  }

  private static void refuseIdle(boolean given, String option, Parameter what, Set<Row> rows) {
    if (given && rows.stream().noneMatch(row -> row.benchmark().has(what))) {
      throw new IllegalArgumentException(
          option
              + " changes none of these benchmarks; it is for "
              + listed(Catalogue.ALL.stream().filter(each -> each.has(what)).toList()));
    }
  }

  static String listed(Collection<?> values) {
    return values.stream().map(Object::toString).collect(joining(", "));
  }

  static final class ApiWord implements ITypeConverter<Api> {
    @Override
    public Api convert(String word) {
      for (Api api : Api.values()) {
        if (api.word().equalsIgnoreCase(word)) {
          return api;
        }
      }
      throw new TypeConversionException("'" + word + "' is not none, openmpi or mpj");
    }
  }
}
