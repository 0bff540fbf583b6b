package io.verbena.conformance;

import io.verbena.Communicator;
import io.verbena.Datatype;

/** The flavors of window, and the kinds of memory behind them that are reached differently. */
enum Backing {
  ALLOCATED,
  SHARED,
  ARRAY,
  ARENA,
  NATIVE,
  /** Each rank attaches another kind of memory. */
  DYNAMIC;

  /** Collectively makes a window of so many zeroed elements on each rank. */
  Parts open(Communicator world, Buffers buffers, Datatype element, int count) {
    return switch (this) {
      case ALLOCATED, SHARED -> Parts.allocated(world, element, count, this == SHARED);
      case ARRAY -> Parts.created(world, buffers.slab(Storage.ARRAY, element, count), count);
      case ARENA ->
          Parts.created(world, buffers.slab(Storage.VERBENA_ARENA, element, count), count);
      case NATIVE ->
          Parts.created(world, buffers.slab(Storage.SHARED_SEGMENT, element, count), count);
      case DYNAMIC ->
          Parts.attached(
              world, buffers.slab(Storage.Main.number(world.rank() + 1), element, count), count);
    };
  }
}
