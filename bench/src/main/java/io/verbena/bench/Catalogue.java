package io.verbena.bench;

import static io.verbena.bench.Api.MPJ;
import static io.verbena.bench.Api.OPENMPI;
import static io.verbena.bench.Parameter.BUFFER;
import static io.verbena.bench.Parameter.DATA;
import static io.verbena.bench.Parameter.DEPTH;
import static io.verbena.bench.Parameter.SIZE;
import static io.verbena.bench.Parameter.THREADS;
import static io.verbena.bench.Parameter.WINDOW;
import static io.verbena.bench.RankCount.PAIR;
import static io.verbena.bench.RankCount.PAIRS;
import static io.verbena.bench.results.Metric.BANDWIDTH;
import static io.verbena.bench.results.Metric.LATENCY;
import static io.verbena.bench.results.Metric.MESSAGE_RATE;
import static io.verbena.bench.results.Metric.TIME;

import io.verbena.bench.apps.Application;
import io.verbena.bench.apps.ConjugateGradient;
import io.verbena.bench.apps.Jacobi;
import io.verbena.bench.results.Metric;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Every benchmark, declared once. Any thread may call. */
public final class Catalogue {
  public static final long KIB = 1 << 10;
  public static final long MIB = 1 << 20;

  public static final List<Benchmark> ALL =
      Stream.of(
              messages(),
              accesses(),
              Stream.of(CollectiveCall.values()).map(Catalogue::blocking),
              Stream.of(overlappedMessages()),
              Stream.of(CollectiveCall.values()).map(Catalogue::nonblocking),
              objects(),
              files(),
              models(),
              applications(),
              limits(),
              jobs())
          .flatMap(family -> family)
          .toList();

  private Catalogue() {}

  /** By its name here, in OSU's suite or in Intel's, in any case and with any underscores. */
  public static Optional<Benchmark> find(String name) {
    String word = plain(name);
    return ALL.stream().filter(benchmark -> benchmark.isCalled(word)).findFirst();
  }

  /** For names in code, which must exist. */
  public static Benchmark named(String name) {
    return find(name).orElseThrow();
  }

  /** A name as the catalogue spells it. */
  public static String plain(String name) {
    return name.toLowerCase(Locale.ROOT)
        .replaceAll("^osu_|[-_]", "")
        .replace("neighbor", "neighbour")
        .replace("bcast", "broadcast");
  }

  private static Stream<Benchmark> messages() {
    return Stream.of(
        pingPong("latency", LATENCY).alias("pingpong"),
        pingPong("multilatency", TIME).alias("multilat").needs(PAIRS),
        message("threadlatency", TIME)
            .alias("latencymt")
            .takes(THREADS)
            .inOwnJob()
            .steps(ThreadLatency::new),
        message("echo", LATENCY).steps(Echo::new),
        stream("bandwidth", BANDWIDTH, false).alias("bw", "uniband", "stream"),
        stream("bibandwidth", BANDWIDTH, true).alias("bibw", "biband"),
        stream("messagerate", MESSAGE_RATE, false).alias("mbwmr").needs(PAIRS),
        message("strided", LATENCY)
            .sweep(8, MIB)
            .grain(Double.BYTES)
            .blocks(_ -> Strided.STRIDE)
            .steps(Strided::new),
        message("matching", TIME).sizes(8).takes(DEPTH).steps(Matching::new));
  }

  private static Benchmark message(String name, Metric metric) {
    return new Benchmark(name, Family.MESSAGES, metric)
        .needs(PAIR)
        .moves()
        .sweep(1, 4 * MIB)
        .alsoThrough(OPENMPI, MPJ);
  }

  private static Benchmark pingPong(String name, Metric metric) {
    return message(name, metric)
        .takes(DATA)
        .steps(bench -> bench.row().variant().fresh() ? new Fresh(bench) : new Latency(bench));
  }

  private static Benchmark stream(String name, Metric metric, boolean bothWays) {
    return message(name, metric).takes(DATA, WINDOW).steps(bench -> new Flood(bench, bothWays));
  }

  private static Stream<Benchmark> accesses() {
    return Stream.of(
        inDialect(transfer("put", LATENCY), Calls.Access.PUT).alias("putlatency"),
        inDialect(transfer("get", LATENCY), Calls.Access.GET).alias("getlatency"),
        transfer("putbandwidth", BANDWIDTH)
            .alias("putbw", "putstream")
            .takes(WINDOW)
            .steps(PutStream::new),
        transfer("getbandwidth", BANDWIDTH).alias("getbw").takes(WINDOW).steps(GetStream::new),
        transfer("lockput", TIME).steps(LockPut::new),
        sum("accumulate").alias("acclatency").steps(Accumulate::new),
        sum("getaccumulate").alias("getacclatency").steps(GetAccumulate::new),
        atomic("fetchadd").steps(FetchAdd::new),
        inDialect(atomic("fetchop"), Calls.Access.FETCH_AND_OP)
            .alias("foplatency", "fetchandop")
            .takes(BUFFER),
        atomic("compareswap")
            .alias("caslatency", "compareandswap")
            .takes(BUFFER)
            .steps(CompareSwap::new));
  }

  private static Benchmark transfer(String name, Metric metric) {
    return new Benchmark(name, Family.ONE_SIDED, metric).needs(PAIR).moves().sweep(1, 4 * MIB);
  }

  private static Benchmark sum(String name) {
    return transfer(name, TIME).grain(Double.BYTES);
  }

  private static Benchmark atomic(String name) {
    return new Benchmark(name, Family.ONE_SIDED, TIME).needs(PAIR).sizes(Long.BYTES);
  }

  private static Benchmark inDialect(Benchmark benchmark, Calls.Access access) {
    return benchmark.alsoThrough(OPENMPI).steps(bench -> bench.calls().access(bench, access));
  }

  private static Benchmark blocking(CollectiveCall call) {
    return collective(new Benchmark(call.toString(), Family.COLLECTIVES, TIME), call)
        .alsoThrough(call.isInDialects() ? new Api[] {OPENMPI, MPJ} : new Api[0])
        .steps(bench -> Collective.blocking(bench, call));
  }

  private static Benchmark nonblocking(CollectiveCall call) {
    return collective(new Benchmark("i" + call, Family.OVERLAP, Metric.OVERLAP), call)
        .method(new Overlap((bench, work) -> Collective.around(bench, call, work)));
  }

  private static Benchmark collective(Benchmark benchmark, CollectiveCall call) {
    if (call == CollectiveCall.REDUCESCATTER) {
      benchmark.alias(benchmark.name() + "block");
    }
    return call == CollectiveCall.BARRIER
        ? benchmark
        : benchmark
            .moves()
            .takes(DATA)
            .sweep(1, MIB)
            .grain(call.sums() ? Double.BYTES : 1)
            .blocks(ranks -> Math.max(call.blocksGiven(ranks), call.blocksGotten(ranks)));
  }

  private static Benchmark overlappedMessages() {
    return new Benchmark("isend", Family.OVERLAP, Metric.OVERLAP)
        .needs(PAIR)
        .moves()
        .sweep(1, 4 * MIB)
        .alsoThrough(OPENMPI, MPJ)
        .method(new Overlap(Exchange::new));
  }

  private static Stream<Benchmark> objects() {
    return Stream.of(
        list("objects").steps(bench -> RecordEcho.asObject(bench, RecordEcho.Particle::of)),
        list("textobjects").steps(bench -> RecordEcho.asObject(bench, RecordEcho.Word::of)),
        list("serialized").steps(bench -> RecordEcho.serialized(bench, RecordEcho.Particle::of)),
        list("textserialized").steps(bench -> RecordEcho.serialized(bench, RecordEcho.Word::of)));
  }

  /** Records take far more room on the heap than in a message. */
  private static Benchmark list(String name) {
    long each = RecordEcho.RECORD_BYTES;
    return new Benchmark(name, Family.SERIALIZATION, TIME)
        .needs(PAIR)
        .takes(SIZE)
        .sizes(each, 100 * each, 10_000 * each)
        .grain(each)
        .blocks(_ -> 16);
  }

  private static Stream<Benchmark> files() {
    return Stream.of(
        file("writeall", FileExercise.Access.WRITE_ALL)
            .grain(FileExercise.BLOCK)
            .alsoThrough(OPENMPI),
        file("readall", FileExercise.Access.READ_ALL).grain(FileExercise.BLOCK),
        file("subarray", FileExercise.Access.SUBARRAY).grain(FileExercise.PLANE),
        file("filewrite", FileExercise.Access.WRITE),
        file("channelwrite", FileExercise.Access.CHANNEL_WRITE),
        file("fileread", FileExercise.Access.READ),
        file("channelread", FileExercise.Access.CHANNEL_READ));
  }

  private static Benchmark file(String name, FileExercise.Access access) {
    return new Benchmark(name, Family.FILES, TIME)
        .moves()
        .sizes(64 * KIB, 4 * MIB)
        .grain(Double.BYTES)
        .steps(bench -> new FileExercise(bench, access));
  }

  private static Stream<Benchmark> models() {
    return Stream.of(
        model("loggp")
            .needs(PAIR)
            .takes(WINDOW)
            .sizes(8, KIB, 4 * KIB, 16 * KIB, 32 * KIB)
            .method(Overheads::measure),
        model("pairs")
            .alias("allpairs")
            .needs(RankCount.FEW)
            .sizes(8, MIB)
            .method(AllPairs::measure));
  }

  private static Benchmark model(String name) {
    return new Benchmark(name, Family.MODELS, TIME).moves().alsoThrough(OPENMPI, MPJ);
  }

  private static Stream<Benchmark> applications() {
    return Stream.of(
        application("jacobi").method(Solutions.of(Jacobi::new)),
        application("cg").method(Solutions.of(ConjugateGradient::new)),
        application("coldjacobi").wholeJob(Api.VERBENA, Jacobi.class.getName()),
        application("coldcg").wholeJob(Api.VERBENA, ConjugateGradient.class.getName()));
  }

  /**
   * The size is one grid's. On the smaller one communication counts, and on the larger computing.
   */
  private static Benchmark application(String name) {
    return new Benchmark(name, Family.APPLICATIONS, TIME)
        .takes(SIZE)
        .sizes(32 * KIB, 2 * MIB)
        .least(Application.LEAST_BYTES)
        .blocks(_ -> Application.MOST_GRIDS);
  }

  private static Stream<Benchmark> limits() {
    return Stream.of(
        limit("cacheline", BareExercises::cacheLine).needs(PAIR),
        limit("copy", BareExercises::copy).moves().least(1).sizes(64 * KIB, MIB, 4 * MIB),
        wire("pipeline", BareExercises::pipeline).moves().sizes(16 * KIB, 256 * KIB, 4 * MIB),
        wire("socket", BareExercises::socket).sizes(8, 64 * KIB, 256 * KIB, 4 * MIB),
        limit("yieldbarrier", BareExercises::barrier));
  }

  private static Benchmark limit(String name, Benchmark.Method method) {
    return new Benchmark(name, Family.LIMITS, TIME).method(BareExercises.onOneHost(method));
  }

  private static Benchmark wire(String name, Benchmark.Method method) {
    return limit(name, method).needs(PAIR).takes(SIZE, DATA).least(1);
  }

  private static Stream<Benchmark> jobs() {
    return Stream.of(
        new Benchmark("startup", Family.JOBS, TIME)
            .alias("init", "hello")
            .wholeJob(Api.VERBENA, Hello.class.getName())
            .wholeJob(OPENMPI, "io.verbena.bench.OpenMpiHello")
            .wholeJob(MPJ, "io.verbena.bench.MpjHello"),
        new Benchmark("memory", Family.JOBS, TIME)
            .needs(RankCount.SEVERAL)
            .program(Api.VERBENA, IdleRanks.class.getName()));
  }
}
