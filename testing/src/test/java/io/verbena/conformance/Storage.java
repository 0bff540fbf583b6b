package io.verbena.conformance;

import java.util.List;
import java.util.stream.Stream;

/** Every kind of memory that a {@link Span} can stand for. */
enum Storage {
  /** An array of the element's own type. */
  ARRAY,
  UNALIGNED_BYTE_ARRAY,
  VERBENA_ARENA,
  UNALIGNED_VERBENA_ARENA,
  CONFINED_SEGMENT,
  SHARED_SEGMENT,
  AUTOMATIC_SEGMENT,
  UNALIGNED_SEGMENT,
  MAPPED_FILE,
  HEAP_SEGMENT,
  UNALIGNED_HEAP_SEGMENT,
  HEAP_BUFFER,
  DIRECT_BUFFER,
  /** Such as {@code IntBuffer.wrap}. */
  WRAPPED_ARRAY,
  /** Such as {@code asIntBuffer}. */
  HEAP_VIEW,
  DIRECT_VIEW,
  READ_ONLY_VERBENA_ARENA,
  READ_ONLY_SEGMENT,
  READ_ONLY_HEAP_SEGMENT,
  READ_ONLY_HEAP_BUFFER,
  READ_ONLY_DIRECT_BUFFER;

  static final List<Storage> WRITABLE = Stream.of(values()).filter(Storage::isWritable).toList();

  boolean isWritable() {
    return !name().startsWith("READ_ONLY");
  }

  /** The kinds between which large messages take different routes. */
  enum Main {
    ARENA(VERBENA_ARENA),
    NATIVE(SHARED_SEGMENT),
    HEAP(ARRAY);

    final Storage storage;

    Main(Storage storage) {
      this.storage = storage;
    }

    /** Cycles through them. */
    static Storage number(int number) {
      return Cycle.pick(values(), number).storage;
    }
  }
}
