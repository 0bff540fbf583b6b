package io.verbena.core.pack;

import io.verbena.Shape;

/**
 * Copies in one direction between one kind of storage and packed bytes. This class walks a shape;
 * its subclasses, generated in {@link Movers}, hold the innermost loops.
 *
 * <p>Throughout, an {@code offset} counts bytes in the storage, a {@code position} counts packed
 * bytes from the start of a shape, and {@code address} is where the first byte copied is packed.
 */
abstract class Mover {
  /** An item of up to this many parts is copied one part at a time, across many items. */
  private static final int FEW_PARTS = 16;

  /** How many such items are taken at once: few enough that they stay in the first-level cache. */
  private static final int TILE = 128;

  /** Copies consecutive bytes, which may start or end inside an element. */
  abstract void run(Object storage, long offset, long address, long bytes);

  /** Copies runs of {@code size} bytes, {@code stride} apart in storage and {@code step} packed. */
  abstract void strided(
      Object storage, long offset, long stride, long address, long step, int count, long size);

  /** Copies whole blocks, from {@code first} up to {@code end}. */
  abstract void blocks(
      Object storage, long offset, Shape.Runs runs, int first, int end, long address);

  /**
   * Copies some of the packed bytes of the shape at {@code offset}. It is one long method on
   * purpose: the JIT inlines none over 325 bytecodes, which keeps the walk out of the compiled code
   * of callers that also send small contiguous messages.
   */
  final void range(
      Object storage, Shape shape, long offset, long position, long address, long bytes) {
    if (bytes == 0) {
      return;
    }
    if (shape instanceof Shape.Loop loop) {
      repeated(storage, loop.body(), offset, loop.stride(), position, address, bytes);
    } else if (shape instanceof Shape.Runs runs) {
      long end = position + bytes;
      long addressOfStart = address - position;
      int first = runs.blockAt(position);
      long skipped = position - runs.position(first);
      if (skipped > 0) {
        long head = Math.min(bytes, runs.position(first + 1) - position);
        run(storage, offset + runs.offset(first) + skipped, address, head);
        first++;
      }
      int last = end == runs.size() ? runs.count() : runs.blockAt(end);
      if (first < last) {
        blocks(storage, offset, runs, first, last, addressOfStart + runs.position(first));
      }
      long tail = end - runs.position(last);
      if (first <= last && tail > 0) {
        run(storage, offset + runs.offset(last), addressOfStart + runs.position(last), tail);
      }
    } else if (shape instanceof Shape.Loops loops) {
      int block = loops.blockAt(position);
      for (long done = 0; done < bytes; block++) {
        long skipped = position + done - loops.position(block);
        long piece = Math.min(bytes, loops.position(block + 1) - position) - done;
        long start = offset + loops.offset(block);
        Shape body = loops.body(block);
        if (loops.isRun(block)) {
          run(storage, start + skipped, address + done, piece);
        } else if (skipped == 0 && piece == body.size()) {
          whole(storage, body, start, address + done);
        } else {
          repeated(storage, body, start, loops.stride(block), skipped, address + done, piece);
        }
        done += piece;
      }
    } else {
      run(storage, offset + position, address, bytes);
    }
  }

  /** Copies all of a shape, with no seeking or dividing for the commonest ones. */
  private void whole(Object storage, Shape shape, long offset, long address) {
    if (shape instanceof Shape.Runs runs) {
      blocks(storage, offset, runs, 0, runs.count(), address);
    } else if (shape instanceof Shape.Loop loop
        && loop.count() <= Integer.MAX_VALUE
        && loop.body() instanceof Shape.Run run) {
      strided(storage, offset, loop.stride(), address, run.size(), (int) loop.count(), run.size());
    } else {
      range(storage, shape, offset, 0, address, shape.size());
    }
  }

  /** Copies some of the packed bytes of copies of an item that lie {@code stride} apart. */
  private void repeated(
      Object storage,
      Shape item,
      long offset,
      long stride,
      long position,
      long address,
      long bytes) {
    long size = item.size();
    long next = offset;
    long done = 0;
    if (position > 0) {
      next += position / size * stride;
      long skipped = position % size;
      if (skipped > 0) {
        done = Math.min(bytes, size - skipped);
        range(storage, item, next, skipped, address, done);
        next += stride;
      }
    }
    long most = item instanceof Shape.Run ? Integer.MAX_VALUE : TILE;
    for (long whole = (bytes - done) / size; whole > 0; ) {
      int count = (int) Math.min(whole, most);
      items(storage, item, next, stride, address + done, size, count);
      next += count * stride;
      done += count * size;
      whole -= count;
    }
    if (done < bytes) {
      range(storage, item, next, 0, address + done, bytes - done);
    }
  }

  /** Copies whole items, in the order that makes the innermost loop long. */
  private void items(
      Object storage, Shape item, long offset, long stride, long address, long step, int count) {
    int few = Math.min(FEW_PARTS, count);
    if (item instanceof Shape.Run) {
      strided(storage, offset, stride, address, step, count, item.size());
    } else if (item instanceof Shape.Loop loop && loop.count() <= few) {
      long size = loop.body().size();
      for (int part = 0; part < loop.count(); part++) {
        long start = offset + part * loop.stride();
        items(storage, loop.body(), start, stride, address + part * size, step, count);
      }
    } else if (item instanceof Shape.Blocks blocks && blocks.count() <= few) {
      for (int block = 0; block < blocks.count(); block++) {
        long start = offset + blocks.offset(block);
        column(
            storage, blocks, block, start, stride, address + blocks.position(block), step, count);
      }
    } else {
      for (int index = 0; index < count; index++) {
        whole(storage, item, offset + index * stride, address + index * step);
      }
    }
  }

  /** Copies the same block of each of {@code count} items. */
  private void column(
      Object storage,
      Shape.Blocks blocks,
      int block,
      long offset,
      long stride,
      long address,
      long step,
      int count) {
    long bytes = blocks.position(block + 1) - blocks.position(block);
    if (!(blocks instanceof Shape.Loops loops) || loops.isRun(block)) {
      strided(storage, offset, stride, address, step, count, bytes);
      return;
    }
    Shape body = loops.body(block);
    long copies = bytes / body.size();
    if (copies <= FEW_PARTS) {
      for (int copy = 0; copy < copies; copy++) {
        long start = offset + copy * loops.stride(block);
        items(storage, body, start, stride, address + copy * body.size(), step, count);
      }
    } else {
      for (int index = 0; index < count; index++) {
        long start = offset + index * stride;
        repeated(storage, body, start, loops.stride(block), 0, address + index * step, bytes);
      }
    }
  }
}
