package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Op;
import io.verbena.Shape;
import io.verbena.core.pack.Packer;

/** Does an access with this rank's own loads and stores, on a region that is mapped here. */
final class DirectPath {
  private DirectPath() {}

  static void run(Access access, Region region, long control) {
    long at = region.mapped() + access.offset;
    long scratch = access.engine.scratch();
    if (access.accumulates()) {
      accumulate(access, at, control, scratch);
    } else if (access.shape == null) {
      moveOrigin(access, 0, at, access.bytes);
    } else {
      copyShaped(access, access.shape, at, scratch);
    }
  }

  private static void moveOrigin(Access access, long position, long address, long bytes) {
    if (access.kind == Access.Kind.PUT) {
      access.read(position, address, bytes);
    } else {
      access.write(position, address, bytes);
    }
  }

  private static void copyShaped(Access access, Shape shape, long at, long scratch) {
    boolean puts = access.kind == Access.Kind.PUT;
    long own = requireNonNull(puts ? access.data : access.result).contiguousAddress();
    long step = own != 0 ? access.bytes : Engine.SCRATCH_BYTES;
    long packed = own != 0 ? own : scratch;
    for (long done = 0; done < access.bytes; done += step) {
      long bytes = Math.min(step, access.bytes - done);
      if (!puts) {
        Packer.gather(shape, at, done, packed, bytes);
      }
      if (own == 0) {
        moveOrigin(access, done, packed, bytes);
      }
      if (puts) {
        Packer.scatter(shape, at, done, packed, bytes);
      }
    }
  }

  /** A step at a time, so that other ranks get the latch in between. */
  private static void accumulate(Access access, long at, long control, long scratch) {
    Shape shape = access.shape;
    boolean swaps = access.kind == Access.Kind.SWAP;
    long own = access.data == null || swaps ? 0 : access.data.contiguousAddress();
    // Scratch space should stay in the first-level cache.
    long step = Engine.SCRATCH_BYTES / (own != 0 ? 2 : 8);
    for (long done = 0; done < access.bytes; done += step) {
      long bytes = Math.min(step, access.bytes - done);
      long operands = own != 0 ? own + done : scratch;
      long values = shape == null ? at + done : scratch + step;
      if (own == 0 && access.op != Op.NO_OP) {
        access.read(done, operands, bytes);
      }
      ControlBlock.latch(control);
      try {
        if (shape != null) {
          Packer.gather(shape, at, done, values, bytes);
        }
        if (access.fetches()) {
          access.write(done, values, bytes);
        }
        if (swaps) {
          Combining.swap(operands, values, bytes);
        } else {
          Combining.combine(access.op, access.kernel, operands, values, bytes);
        }
        if (shape != null && access.op != Op.NO_OP) {
          Packer.scatter(shape, at, done, values, bytes);
        }
      } finally {
        ControlBlock.unlatch(control);
      }
    }
  }
}
