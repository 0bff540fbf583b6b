package io.verbena.bench.compare;

import io.verbena.bench.Api;
import io.verbena.bench.BufferKind;
import io.verbena.bench.Catalogue;
import io.verbena.bench.Row;
import io.verbena.bench.Variant;

final class Rows {
  private Rows() {}

  static Row of(String name, long bytes) {
    return of(name, bytes, BufferKind.ARENA, Api.VERBENA);
  }

  static Row of(String name, long bytes, BufferKind kind, Api api) {
    return Catalogue.named(name).row(bytes, kind, new Variant(api, 3, 2, 5, 0, false));
  }
}
