package io.verbena.bench;

import static java.lang.Integer.parseInt;

/** One thing to measure. {@link Benchmark#row} makes it. Immutable. */
public record Row(Benchmark benchmark, long bytes, BufferKind kind, Variant variant) {
  static Row fromWord(String word) {
    String[] parts = word.split(",", -1);
    return new Row(
        Catalogue.named(parts[0]),
        Long.parseLong(parts[1]),
        BufferKind.valueOf(parts[2]),
        new Variant(
            Api.valueOf(parts[8]),
            parseInt(parts[3]),
            parseInt(parts[4]),
            parseInt(parts[5]),
            parseInt(parts[6]),
            Boolean.parseBoolean(parts[7])));
  }

  /** As an argument of {@link Bench}. */
  public String toWord() {
    return String.join(
        ",",
        benchmark.name(),
        Long.toString(bytes),
        kind.name(),
        Integer.toString(variant.window()),
        Integer.toString(variant.threads()),
        Integer.toString(variant.depth()),
        Integer.toString(variant.offset()),
        Boolean.toString(variant.fresh()),
        variant.api().name());
  }

  /** The kind's name, or nothing if the benchmark has no choice of buffer. */
  public String buffer() {
    return benchmark.hasBuffer() ? kind.toString() : "";
  }

  /** The failure of a check of the data. */
  public IllegalStateException wrongData(String where) {
    return new IllegalStateException(this + ": wrong data " + where);
  }

  @Override
  public String toString() {
    String more = (buffer() + ", " + variant).replaceAll("^, |, $", "");
    return benchmark + " of " + bytes + " bytes" + (more.isEmpty() ? "" : " (" + more + ")");
  }
}
