package io.verbena.bench;

import io.verbena.bench.results.Metric;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * An entry of the {@link Catalogue}: what it needs, what can be chosen, and how it is measured.
 * Only the catalogue changes one, while it declares it. After that any thread may call.
 */
public final class Benchmark {
  private static final long LARGEST_BUFFER = 1 << 30;

  /** How the ranks of a running job measure a row. It is collective, and rank 0's result counts. */
  interface Method {
    Measurement measure(Workbench bench, Stopwatch stopwatch);
  }

  private final String name;
  private final Family family;
  private final Metric metric;
  private final List<String> aliases = new ArrayList<>();
  private final Set<Parameter> parameters = EnumSet.noneOf(Parameter.class);
  private final Set<Api> apis = EnumSet.of(Api.VERBENA);
  private final Map<Api, String> programs = new EnumMap<>(Api.class);
  private RankCount rankCount = RankCount.ANY;
  private List<Long> sizes = List.of(0L);
  private long grain = 1;
  private long least;
  private IntUnaryOperator blocks = _ -> 1;
  private @Nullable Method method;
  private boolean ownJob;
  private boolean wholeJob;

  Benchmark(String name, Family family, Metric metric) {
    this.name = name;
    this.family = family;
    this.metric = metric;
  }

  /** What other suites call it, in lower case and without underscores. */
  Benchmark alias(String... names) {
    aliases.addAll(List.of(names));
    return this;
  }

  Benchmark needs(RankCount count) {
    rankCount = count;
    return this;
  }

  Benchmark takes(Parameter... further) {
    parameters.addAll(List.of(further));
    return this;
  }

  /** It moves messages of any size, from any buffer at any offset. */
  Benchmark moves() {
    return takes(Parameter.SIZE, Parameter.BUFFER, Parameter.OFFSET);
  }

  /** The sizes that it runs unless others are chosen. */
  Benchmark sizes(long... usual) {
    sizes = LongStream.of(usual).boxed().toList();
    return this;
  }

  /** The same, doubling from one size to the other. */
  Benchmark sweep(long from, long to) {
    return sizes(LongStream.iterate(from, size -> size <= to, size -> 2 * size).toArray());
  }

  /** A smaller size is raised to this. */
  Benchmark least(long bytes) {
    least = bytes;
    return this;
  }

  /** Its sizes are multiples of this. */
  Benchmark grain(long bytes) {
    grain = bytes;
    return this;
  }

  /** How many times the size its largest buffer is, by the number of ranks. */
  Benchmark blocks(IntUnaryOperator count) {
    blocks = count;
    return this;
  }

  Benchmark alsoThrough(Api... dialects) {
    apis.addAll(List.of(dialects));
    return this;
  }

  /** The stopwatch times the steps of this exercise. */
  Benchmark steps(Function<Workbench, Exercise> factory) {
    return method((bench, stopwatch) -> stopwatch.measure(factory.apply(bench)));
  }

  Benchmark method(Method how) {
    method = how;
    return this;
  }

  /** It would disturb the rows after it, or they it. */
  Benchmark inOwnJob() {
    ownJob = true;
    return this;
  }

  /** That main class takes the place of {@link Bench}. */
  Benchmark program(Api api, String mainClass) {
    programs.put(api, mainClass);
    return alsoThrough(api).inOwnJob();
  }

  /** The job is timed from start to finish. Its last argument is the row's size. */
  Benchmark wholeJob(Api api, String mainClass) {
    wholeJob = true;
    return program(api, mainClass);
  }

  public String name() {
    return name;
  }

  boolean isCalled(String word) {
    return name.equals(word) || aliases.contains(word);
  }

  public Family family() {
    return family;
  }

  public Metric metric() {
    return metric;
  }

  public List<Long> usualSizes() {
    return sizes;
  }

  public boolean has(Parameter parameter) {
    return parameters.contains(parameter);
  }

  public boolean hasBuffer() {
    return has(Parameter.BUFFER);
  }

  public boolean needsOwnJob() {
    return ownJob;
  }

  public boolean isWholeJob() {
    return wholeJob;
  }

  public String mainClass(Api api) {
    return programs.getOrDefault(api, Bench.class.getName());
  }

  /** Why such a job cannot run it, if so. */
  public Optional<String> obstacle(int ranks, Api api) {
    if (!rankCount.allows(ranks)) {
      return Optional.of(name + " needs " + rankCount + ", but the job has " + ranks);
    }
    return apis.contains(api)
        ? Optional.empty()
        : Optional.of(name + " is not measured through " + api);
  }

  /** The nearest row that it has: sizes are rounded, and what it cannot choose is dropped. */
  public Row row(long size, BufferKind kind, Variant wish) {
    long bytes = has(Parameter.SIZE) ? Math.max(size, least) : sizes.getFirst();
    bytes = grain == 1 ? bytes : Math.max(1, bytes / grain) * grain;
    int offset = has(Parameter.OFFSET) ? wish.offset() : 0;
    if (kind == BufferKind.ARRAY && bytes % Double.BYTES == 0) {
      offset = Math.ceilDiv(offset, Double.BYTES) * Double.BYTES;
    }
    Variant variant =
        new Variant(
            wish.api(),
            has(Parameter.WINDOW) ? wish.window() : 0,
            has(Parameter.THREADS) ? wish.threads() : 0,
            has(Parameter.DEPTH) ? wish.depth() : 0,
            offset,
            has(Parameter.DATA) && wish.fresh());
    return new Row(this, bytes, hasBuffer() ? kind : BufferKind.ARENA, variant);
  }

  /** The size at which a buffer of that row would reach 1 GiB. */
  public long largestSize(Variant variant, int ranks) {
    int slots = Math.max(1, variant.window() + variant.threads() + variant.depth());
    return LARGEST_BUFFER / slots / blocks.applyAsInt(ranks);
  }

  Measurement measure(Workbench bench, Stopwatch stopwatch) {
    return Objects.requireNonNull(method).measure(bench, stopwatch);
  }

  @Override
  public String toString() {
    return name;
  }
}
