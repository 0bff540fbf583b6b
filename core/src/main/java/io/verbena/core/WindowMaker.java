package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Datatype;
import io.verbena.ErrorHandler;
import io.verbena.ErrorKind;
import io.verbena.Op;
import io.verbena.Span;
import io.verbena.Window;
import io.verbena.spi.Memory;
import io.verbena.spi.Transport;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes a window collectively. Any rank's failure fails every rank, so that none is left waiting.
 */
final class WindowMaker {
  private static final List<ErrorKind> KINDS = List.of(ErrorKind.values());

  final CoreCommunicator on;
  final Window.Flavor flavor;
  final PartTable parts;

  /** Holds what the library allocates, and bounds the segments that the window gives out. */
  final Arena arena;

  /** Null if the window is dynamic. */
  @Nullable Attachment part;

  /** Null if the window is shared. */
  @Nullable Attachment control;

  @Nullable Route atomics;
  @Nullable CoreCommunicator own;

  private final Engine engine;
  private final String call;

  private WindowMaker(CoreCommunicator on, Window.Flavor flavor, String call) {
    this.on = on;
    this.flavor = flavor;
    this.call = call;
    on.requireGroups(1, call);
    engine = on.engine;
    parts = new PartTable(on.size());
    arena = on.openArena();
  }

  static Window allocate(CoreCommunicator on, Datatype type, long count) {
    WindowMaker maker =
        new WindowMaker(on, Window.Flavor.ALLOCATED, "allocateWindow(" + type + ", " + count + ")");
    return maker.make(
        () -> {
          Fault objection = maker.describe(type, count);
          if (objection == null) {
            long bytes = maker.parts.bytes(on.rank());
            maker.part = new Attachment(0, Span.of(maker.arena.allocate(bytes, Memory.CACHE_LINE)));
          }
          return objection;
        });
  }

  static Window allocateShared(CoreCommunicator on, Datatype type, long count) {
    String call = "allocateSharedWindow(" + type + ", " + count + ")";
    WindowMaker maker = new WindowMaker(on, Window.Flavor.SHARED, call);
    return maker.make(
        () ->
            on.sharesHostWith(0)
                ? maker.describe(type, count)
                : new Fault(ErrorKind.WINDOW, "this rank shares no memory with rank 0"));
  }

  static Window create(CoreCommunicator on, Span memory, long unit) {
    WindowMaker maker = new WindowMaker(on, Window.Flavor.CREATED, "createWindow(" + memory + ")");
    return maker.make(
        () -> {
          if (memory == null) {
            return Checks.NULL_SPAN;
          }
          int elements = memory.datatype().elementMask();
          if (unit <= 0) {
            return new Fault(ErrorKind.COUNT, "the displacement unit is " + unit + " bytes");
          }
          maker.parts.describe(on.rank(), maker.flavor, memory.bytes(), unit, elements);
          maker.part = new Attachment(0, memory);
          return Attachment.objectionTo(memory, on.engine.lifetimes);
        });
  }

  static Window createDynamic(CoreCommunicator on) {
    WindowMaker maker = new WindowMaker(on, Window.Flavor.DYNAMIC, "createDynamicWindow()");
    return maker.make(() -> maker.describe(Datatype.BYTE, 0));
  }

  private @Nullable Fault describe(Datatype type, long count) {
    long unit = type.extent();
    if (count < 0 || unit <= 0 || count > Long.MAX_VALUE / unit) {
      return new Fault(
          ErrorKind.COUNT, "a window cannot hold " + count + " items of extent " + unit);
    }
    parts.describe(on.rank(), flavor, count * unit, unit, type.elementMask());
    return null;
  }

  private Window make(Supplier<@Nullable Fault> ownPart) {
    try {
      together(
          () -> {
            Fault objection = ownPart.get();
            parts.identify(on.rank(), engine.windows.nextId());
            // Now, while a shortage can still be reported.
            engine.scratch();
            if (objection == null && flavor != Window.Flavor.SHARED) {
              publish();
            }
            return objection;
          });
      parts.exchange(on);
      requireOneFlavor();
      if (flavor == Window.Flavor.SHARED) {
        share();
      }
      own = requireNonNull(new Founding(on, call).split(0, 0, null));
      own.setErrorHandler(ErrorHandler.THROW);
    } catch (RuntimeException e) {
      abandon();
      throw e;
    }
    engine.lock.enter();
    CoreWindow window;
    try {
      window = new CoreWindow(this);
    } finally {
      engine.lock.exit();
    }
    // After this every rank can answer the window's frames.
    try {
      on.barrier();
    } catch (RuntimeException e) {
      window.forsake();
      throw e;
    }
    // A death may have failed that barrier for only some, and those have voted as they forsook it.
    if (engine.losses.areSurvived && Vote.toEnd(own, call, 1).hold() == 0) {
      throw on.refuse(
          on.isRevoked() ? ErrorKind.REVOKED : ErrorKind.PEER_LOST,
          "a loss or a revocation has made it fail on another rank",
          call);
    }
    return window;
  }

  /** Runs a step under the lock, and throws on every rank if it has failed on any. */
  private void together(Supplier<@Nullable Fault> step) {
    Fault objection;
    engine.lock.enter();
    try {
      objection = engine.downBecause != null ? engine.downBecause : step.get();
    } catch (OutOfMemoryError e) {
      objection = new Fault(ErrorKind.NO_MEMORY, String.valueOf(e.getMessage()));
    } catch (UncheckedIOException e) {
      objection =
          new Fault(ErrorKind.WINDOW, "rank 0's memory cannot be mapped: " + e.getMessage());
    } finally {
      engine.lock.exit();
    }
    long mine =
        objection == null
            ? Long.MAX_VALUE
            : WindowFrames.pair(on.rank(), KINDS.indexOf(objection.kind()));
    long first = on.allReduceLong(mine, Op.MIN);
    if (objection == null && first != Long.MAX_VALUE) {
      objection =
          new Fault(
              KINDS.get((int) first), "rank " + WindowFrames.high(first) + " cannot make its part");
    }
    if (objection != null) {
      throw on.refuse(objection, call);
    }
  }

  private void publish() {
    Attachment words =
        new Attachment(0, Span.of(arena.allocate(ControlBlock.BYTES, ControlBlock.BYTES)));
    control = words;
    parts.locate(on.rank(), part == null ? 0 : part.address(), words.address());
    for (Route route : engine.routes.all()) {
      long controlKey = words.keyOn(route);
      parts.addKeys(
          on.rank(), route, part == null ? Transport.NO_KEY : part.keyOn(route), controlKey);
    }
    atomics = engine.routes.withAtomicsFor(on.members);
    if (atomics != null) {
      parts.offerAtomics(on.rank(), atomics);
    }
  }

  private void requireOneFlavor() {
    for (int rank = 0; rank < on.size(); rank++) {
      if (parts.flavor(rank) != flavor) {
        String cause = "rank " + rank + " makes a window of flavor " + parts.flavor(rank);
        throw on.refuse(ErrorKind.WINDOW, cause, call);
      }
    }
  }

  /** Rank 0 allocates all control blocks and then all parts, and the others map them. */
  private void share() {
    long controls = (long) on.size() * ControlBlock.BYTES;
    long[] exported = new long[1];
    long[] address = new long[1];
    together(
        () -> {
          if (on.rank() == 0) {
            MemorySegment whole = arena.allocate(totalWith(controls), ControlBlock.BYTES);
            address[0] = whole.address();
            exported[0] = engine.neighbours.export(address[0], whole.byteSize());
          }
          return null;
        });
    on.broadcast(Span.of(exported), 0);
    together(
        () -> {
          long base =
              address[0] != 0
                  ? address[0]
                  : engine.circles.resolve(on.members.jobRank(0), exported[0]);
          long next = base + controls;
          for (int rank = 0; rank < on.size(); rank++) {
            parts.locate(rank, next, base + (long) rank * ControlBlock.BYTES);
            next += parts.bytes(rank);
          }
          MemorySegment mine = Memory.ALL.asSlice(parts.address(on.rank()), parts.bytes(on.rank()));
          part = new Attachment(0, Span.of(mine));
          return null;
        });
  }

  private long totalWith(long controls) {
    long total = controls;
    for (int rank = 0; rank < on.size(); rank++) {
      total += Math.min(parts.bytes(rank), Long.MAX_VALUE - total);
    }
    return total;
  }

  private void abandon() {
    engine.lock.enter();
    try {
      for (Attachment attachment : Arrays.asList(part, control)) {
        if (attachment != null) {
          attachment.conceal(engine.routes);
        }
      }
    } finally {
      engine.lock.exit();
    }
    if (arena.scope().isAlive()) {
      arena.close();
    }
  }
}
