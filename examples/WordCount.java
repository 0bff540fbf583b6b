// Counts words, with objects as messages.
//
//     bin/verbena run -n 4 examples/WordCount.java [FILE]
//
// Rank 0 deals out the lines. Each rank counts its own, and sends every count to the rank that owns
// the word. The owners add them up, and the ranks' reports are merged by a function.

import io.verbena.Communicator;
import io.verbena.Mpi;
import io.verbena.ObjectType;

static final int SHOWN = 5;

record Count(String word, long times) {}

record Report(long words, long distinct, List<Count> commonest) {
  static Report of(Map<String, Long> counts) {
    return new Report(
        counts.values().stream().mapToLong(Long::longValue).sum(),
        counts.size(),
        top(counts.entrySet().stream().map(entry -> new Count(entry.getKey(), entry.getValue()))));
  }

  /** The two must have no word in common. */
  Report merge(Report other) {
    return new Report(
        words + other.words,
        distinct + other.distinct,
        top(Stream.concat(commonest.stream(), other.commonest.stream())));
  }

  static List<Count> top(Stream<Count> counts) {
    return counts
        .sorted(Comparator.comparingLong(Count::times).reversed().thenComparing(Count::word))
        .limit(SHOWN)
        .toList();
  }
}

void main(String[] args) {
  Mpi.run(
      world -> {
        List<String> lines = world.rank() == 0 ? linesOf(args) : List.of();
        Report report = count(world, lines);
        if (world.rank() == 0) {
          report.commonest().forEach(count -> IO.println(count.times() + "\t" + count.word()));
          Report alone = Report.of(countWords(lines));
          if (!report.equals(alone)) {
            throw new IllegalStateException(
                "the ranks found " + report + ", but one finds " + alone);
          }
          IO.println(
              report.words() + " words, " + report.distinct() + " distinct, as one rank finds");
        }
      });
}

Report count(Communicator world, List<String> lines) {
  int size = world.size();
  List<List<String>> shares =
      IntStream.range(0, size)
          .mapToObj(rank -> lines.subList(cut(lines, rank, size), cut(lines, rank + 1, size)))
          .toList();
  List<String> mine = world.objects(new ObjectType<List<String>>() {}).scatter(shares, 0);

  List<Map<String, Long>> byOwner =
      Stream.<Map<String, Long>>generate(HashMap::new).limit(size).toList();
  countWords(mine)
      .forEach((word, times) -> byOwner.get(Math.floorMod(word.hashCode(), size)).put(word, times));

  Map<String, Long> owned = new HashMap<>();
  for (var counts : world.objects(new ObjectType<Map<String, Long>>() {}).allToAll(byOwner)) {
    counts.forEach((word, times) -> owned.merge(word, times, Long::sum));
  }
  return world.objects(Report.class).allReduce(Report.of(owned), Report::merge);
}

int cut(List<String> lines, int rank, int size) {
  return (int) ((long) lines.size() * rank / size);
}

Map<String, Long> countWords(List<String> lines) {
  Pattern word = Pattern.compile("[\\p{L}\\p{M}\\p{N}]+");
  return lines.stream()
      .flatMap(line -> word.matcher(line.toLowerCase(Locale.ROOT)).results())
      .collect(Collectors.groupingBy(MatchResult::group, Collectors.counting()));
}

/** The file's lines, or made-up ones in which a few words are common and many are rare. */
List<String> linesOf(String[] args) throws IOException {
  if (args.length > 1) {
    throw new IllegalArgumentException("expected at most one argument, FILE");
  }
  if (args.length == 1) {
    return Files.readAllLines(Path.of(args[0]));
  }
  Random random = new Random(1);
  Supplier<String> word = () -> "w" + (int) Math.pow(5000, random.nextDouble());
  return Stream.generate(() -> Stream.generate(word).limit(10).collect(Collectors.joining(" ")))
      .limit(5000)
      .toList();
}
