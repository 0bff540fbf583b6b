package io.verbena.bench.driver;

import io.verbena.bench.Benchmark;
import io.verbena.bench.BufferKind;
import io.verbena.bench.Catalogue;
import java.util.List;
import java.util.stream.LongStream;

/**
 * A benchmark as a name brings it, before the options have their say.
 *
 * @param kinds if it is empty, or an API takes none of them, that API's usual one
 */
record Pick(Benchmark benchmark, List<Long> sizes, List<BufferKind> kinds, boolean fresh) {
  static Pick of(Benchmark benchmark) {
    return new Pick(benchmark, benchmark.usualSizes(), List.of(), false);
  }

  static Pick of(String name, long... sizes) {
    Pick usual = of(Catalogue.named(name));
    return sizes.length == 0
        ? usual
        : new Pick(usual.benchmark, LongStream.of(sizes).boxed().toList(), List.of(), false);
  }

  Pick in(BufferKind... chosen) {
    return new Pick(benchmark, sizes, List.of(chosen), fresh);
  }

  Pick withFreshData() {
    return new Pick(benchmark, sizes, kinds, true);
  }
}
