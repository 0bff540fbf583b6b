package io.verbena.core;

import io.verbena.ErrorKind;
import io.verbena.Span;
import io.verbena.spi.Transport;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Memory of a window as its owner knows it: the whole part, or one piece of a dynamic window. */
final class Attachment {
  /** The displacement of its first byte, in bytes. */
  final long start;

  final Span memory;

  /** The ranks that have looked it up. */
  final BitSet holders = new BitSet(0);

  /** Set once it is on its way out: accesses under way are served, but nobody finds it anew. */
  boolean leaving;

  private final long[] keys = new long[Route.NAMES.size()];

  Attachment(long start, Span memory) {
    this.start = start;
    this.memory = memory;
  }

  /** Why the program's memory cannot be in a window. If there is no reason, it is watched. */
  static @Nullable Fault objectionTo(@Nullable Span memory, Lifetimes lifetimes) {
    if (memory == null) {
      return Checks.NULL_SPAN;
    }
    if (!memory.isContiguous()) {
      return new Fault(
          ErrorKind.TYPE, "a window's memory has no gaps, but " + memory + " has: use BYTE");
    }
    Fault objection = Checks.writable(memory);
    objection = objection != null ? objection : lifetimes.objectionTo(memory);
    if (objection == null && lifetimes.isConfined(memory)) {
      return new Fault(
          ErrorKind.BUFFER,
          "the buffer's arena is confined, so it could be freed under another rank's access;"
              + " use openArena() or Arena.ofShared()");
    }
    return objection;
  }

  long address() {
    return memory.bytes() == 0 ? 0 : memory.contiguousAddress();
  }

  boolean holds(long displacement, long bytes) {
    return displacement >= start && bytes >= 0 && displacement - start <= memory.bytes() - bytes;
  }

  /** Exposes it on that route, if it is not yet. */
  long keyOn(@Nullable Route route) {
    if (route == null || !route.takesWindowKeys() || address() == 0) {
      return Transport.NO_KEY;
    }
    if (keys[route.slot()] == Transport.NO_KEY) {
      keys[route.slot()] =
          route
              .transport()
              .expose(address(), memory.bytes(), memory.nativeSegment(), Transport.Use.WINDOW);
    }
    return keys[route.slot()];
  }

  /** The words of its {@link Region}. */
  long[] describeOn(@Nullable Route route) {
    int elements = memory.datatype().elementMask();
    return new long[] {start, memory.bytes(), elements, address(), keyOn(route)};
  }

  void conceal(Routes routes) {
    for (Route route : routes.all()) {
      if (keys[route.slot()] != Transport.NO_KEY) {
        route.transport().conceal(keys[route.slot()]);
        keys[route.slot()] = Transport.NO_KEY;
      }
    }
  }
}
