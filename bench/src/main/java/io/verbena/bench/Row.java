package io.verbena.bench;

/** One thing to measure: a benchmark, a message size and a kind of buffer. Immutable. */
public record Row(Benchmark benchmark, long bytes, BufferKind kind) {
  IllegalStateException wrongData(String where) {
    return new IllegalStateException(this + ": wrong data " + where);
  }

  @Override
  public String toString() {
    return benchmark + " of " + bytes + " bytes (" + kind + ")";
  }
}
