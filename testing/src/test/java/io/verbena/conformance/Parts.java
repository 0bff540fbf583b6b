package io.verbena.conformance;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.Op;
import io.verbena.Span;
import io.verbena.Window;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/**
 * A window under test, with as many elements on every rank, whatever its flavor. Cases close
 * windows by a last statement: a close waits for all ranks, so in a {@code finally} it would hide a
 * failure.
 */
final class Parts {
  final Window window;
  private final Slab slab;
  private final long[] starts;

  private Parts(Communicator world, Window window, Slab slab, long start) {
    this.window = window;
    this.slab = slab;
    starts = new long[world.size()];
    starts[world.rank()] = start;
    world.allReduce(Span.of(starts), Op.SUM);
  }

  /** The guard bytes lie inside such a window. */
  static Parts allocated(Communicator world, Datatype element, int count, boolean shared) {
    long guards = Slab.GUARD_BYTES / element.size();
    Window window =
        shared && isOneHost(world)
            ? world.allocateSharedWindow(element, count + 2 * guards)
            : world.allocateWindow(element, count + 2 * guards);
    MemorySegment memory = window.memory();
    Slab.Spans spans = (type, items) -> Span.of(memory, Slab.GUARD_BYTES, type, items);
    return new Parts(world, window, new Slab(element, memory, spans), guards);
  }

  /** Collectively tells whether the ranks can make a shared window. */
  static boolean isOneHost(Communicator world) {
    try (Communicator host = world.splitByHost()) {
      return host.size() == world.size();
    }
  }

  static Parts created(Communicator world, Slab slab, int count) {
    return new Parts(world, world.createWindow(slab.spans.of(slab.element, count)), slab, 0);
  }

  static Parts attached(Communicator world, Slab slab, int count) {
    Window window = world.createDynamicWindow();
    return new Parts(world, window, slab, window.attach(slab.spans.of(slab.element, count)));
  }

  /** The displacement of a rank's element. */
  long at(int rank, long index) {
    return starts[rank] + index * slab.element.size() / window.displacementUnit(rank);
  }

  /** The start of this rank's part, to fill or check outside an epoch. */
  Region own(Layout layout, int count) {
    return slab.region(layout, count);
  }

  /** This rank's elements, for loads and stores that are no call of the library. */
  MemorySegment memory() {
    Span first = slab.spans.of(slab.element, 1);
    MemorySegment storage =
        switch (first.storage()) {
          case byte[] array -> MemorySegment.ofArray(array);
          case int[] array -> MemorySegment.ofArray(array);
          case long[] array -> MemorySegment.ofArray(array);
          case double[] array -> MemorySegment.ofArray(array);
          case Object segment -> (MemorySegment) segment;
        };
    return storage.asSlice(first.shapeOrigin() - (first.isNative() ? storage.address() : 0));
  }

  /** One of this rank's longs, as it is now. */
  long load(int index) {
    VarHandle.fullFence();
    return memory().getAtIndex(JAVA_LONG_UNALIGNED, index);
  }

  void store(int index, long value) {
    memory().setAtIndex(JAVA_LONG_UNALIGNED, index, value);
  }

  /** Gets a long, and flushes. */
  long read(int target, int index) {
    long[] value = {-1};
    window.get(Span.of(value), target, at(target, index));
    window.flush(target);
    return value[0];
  }

  /** Puts a long, and does not flush. */
  void write(int target, int index, long value) {
    window.put(Span.of(new long[] {value}), target, at(target, index));
  }
}
