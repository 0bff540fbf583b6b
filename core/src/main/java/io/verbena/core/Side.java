package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Blocks;
import io.verbena.Span;
import io.verbena.memreg.BufferPool;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The program's data, or its result, in a collective: where each part lies. If it cannot be used
 * where it is, a packed copy stands in for it during a run.
 */
final class Side implements LateResult {
  final Cut cut = new Cut();

  /** Whether the collective writes it. */
  boolean isFilled;

  /** Of every message, or negative if each block has its own. */
  int fingerprint;

  /** Where part 0 of this pass lies, after the start. */
  long passStart;

  private final Engine engine;
  private final Place place = new Place();

  /** Holds all parts, back to back from {@link #start}; or else the blocks do; or it is unused. */
  private @Nullable Span span;

  private @Nullable Blocks blocks;
  private long start;
  private long bytes;
  private BufferPool.@Nullable Buffer stage;

  Side(Engine engine) {
    this.engine = engine;
  }

  void clear() {
    span = null;
    blocks = null;
    place.span = null;
    bytes = 0;
    passStart = 0;
    isFilled = false;
  }

  /** Part of a span. The caller sets the cut. */
  void hold(Span whole, long from, long length) {
    span = whole;
    start = from;
    bytes = length;
  }

  /** Equal blocks that fill a span. */
  void holdEqual(Span whole, int count) {
    hold(whole, 0, whole.bytes());
    cut.equal(count, count <= 1 ? bytes : bytes / count);
    fingerprint = whole.datatype().fingerprint(cut.start(1));
  }

  /** One block of another side, which holds it in place. */
  void holdBlockOf(Side other, int block) {
    long length = other.cut.lengthOf(block);
    other.locate(block, block + 1, place);
    hold(requireNonNull(place.span), place.position, length);
    cut.equal(1, length);
    fingerprint = other.fingerprintOf(block, length);
  }

  void holdListed(Blocks listed) {
    cut.listed(listed);
    fingerprint = -1;
    bytes = cut.bytes();
    Span whole = listed.whole();
    long first = -1;
    for (int block = 0; whole != null && block < listed.size(); block++) {
      if (listed.count(block) > 0) {
        long offset = listed.displacement(block) * whole.datatype().size() - cut.start(block);
        first = first < 0 && cut.start(block) == 0 ? offset : first;
        whole = offset == first ? whole : null;
      }
    }
    if (whole != null) {
      hold(whole, Math.max(first, 0), bytes);
    } else {
      blocks = listed;
    }
  }

  long bytes() {
    return bytes;
  }

  /** The span that holds all parts, if one does. */
  @Nullable Span whole() {
    return span;
  }

  boolean isUsed() {
    return span != null || blocks != null;
  }

  boolean isBackToBack() {
    return blocks == null;
  }

  /** The fingerprint of a message that holds so many bytes from the start of a part. */
  int fingerprintOf(int part, long length) {
    if (fingerprint >= 0) {
      return fingerprint;
    }
    return (blocks != null ? blocks.span(part) : requireNonNull(span))
        .datatype()
        .fingerprint(length);
  }

  /** Several parts must be back to back, or staged. */
  Place locate(int first, int end, Place place) {
    long from = cut.start(first);
    long length = cut.start(end) - from;
    return stage == null && blocks != null
        ? locateBlock(blocks, first, place)
        : locateBytes(passStart + from, length, place);
  }

  Place locateBytes(long from, long length, Place place) {
    return stage != null
        ? place.set(stage.address() + from, length)
        : place.set(requireNonNull(span), start + from, length);
  }

  private static Place locateBlock(Blocks scattered, int block, Place place) {
    Span whole = scattered.span(block);
    long size = whole.datatype().size();
    long count = scattered.count(block);
    return place.set(whole, count == 0 ? 0 : scattered.displacement(block) * size, count * size);
  }

  private int spans() {
    return blocks == null ? (span == null ? 0 : 1) : blocks.whole() != null ? 1 : blocks.size();
  }

  private Span spanAt(int index) {
    return blocks == null ? requireNonNull(span) : blocks.span(index);
  }

  /**
   * Checks that its memory is there, and tells whether any of it is confined and must be staged.
   */
  boolean guard(Operation user) {
    boolean confined = false;
    for (int index = 0; index < spans(); index++) {
      Span each = spanAt(index);
      user.guard(each);
      confined |= user.mustStage(each);
    }
    return confined;
  }

  boolean uses(MemorySegment.Scope scope) {
    for (int index = 0; index < spans(); index++) {
      if (scope.equals(spanAt(index).closeableScope())) {
        return true;
      }
    }
    return false;
  }

  /** A result is copied too, since a plan may read it or leave some of it alone. */
  void stage(BufferPool.Buffer buffer) {
    stage = buffer;
    exchangeWithStage(buffer.address(), false);
  }

  private void exchangeWithStage(long staged, boolean unpacks) {
    for (int part = 0; part < (blocks == null ? 1 : blocks.size()); part++) {
      Span whole =
          requireNonNull(
              (blocks == null
                      ? place.set(spanAt(0), start, bytes)
                      : locateBlock(blocks, part, place))
                  .span);
      MemorySegment.Scope scope = whole.closeableScope();
      if (!unpacks) {
        place.read(0, staged + cut.start(part), place.bytes);
      } else if (scope == null || scope.isAlive()) {
        place.write(0, staged + cut.start(part), place.bytes);
      }
    }
  }

  @Override
  public boolean isOwnerHere() {
    for (int index = 0; index < spans(); index++) {
      MemorySegment segment = spanAt(index).nativeSegment();
      if (segment != null && !segment.isAccessibleBy(Thread.currentThread())) {
        return false;
      }
    }
    return true;
  }

  @Override
  public void land(boolean wanted) {
    if (stage != null) {
      if (wanted && isFilled) {
        exchangeWithStage(stage.address(), true);
      }
      engine.pool.release(stage);
      stage = null;
    }
  }
}
