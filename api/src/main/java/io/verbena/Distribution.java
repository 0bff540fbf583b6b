package io.verbena;

/**
 * How {@link Datatype#distributedArray} deals one dimension out to processes. Immutable: any thread
 * may use it.
 */
public final class Distribution {
  private enum Kind {
    NONE,
    BLOCK,
    CYCLIC
  }

  private static final long EVEN_SHARE = 0;

  private final Kind kind;
  private final long blockLength;

  private Distribution(Kind kind, long blockLength) {
    this.kind = kind;
    this.blockLength = blockLength;
  }

  /** The dimension is not divided. The grid must be one process wide in it. */
  public static Distribution none() {
    return new Distribution(Kind.NONE, EVEN_SHARE);
  }

  /** One block for each process, of the least length that covers the dimension. */
  public static Distribution block() {
    return new Distribution(Kind.BLOCK, EVEN_SHARE);
  }

  /** One block for each process. Together they must cover the dimension. */
  public static Distribution block(long blockLength) {
    return new Distribution(Kind.BLOCK, positive(blockLength));
  }

  /** Single items, dealt to the processes in turn. */
  public static Distribution cyclic() {
    return cyclic(1);
  }

  /** Blocks, dealt to the processes in turn. */
  public static Distribution cyclic(long blockLength) {
    return new Distribution(Kind.CYCLIC, positive(blockLength));
  }

  private static long positive(long blockLength) {
    if (blockLength < 1) {
      throw Mistakes.of(
          ErrorKind.COUNT, "a distribution's block length must be positive, not " + blockLength);
    }
    return blockLength;
  }

  /** The block length of the cyclic distribution that deals {@code size} items as this one does. */
  long cyclicBlockLength(int dimension, long size, int processes) {
    long share = Math.ceilDiv(size, processes);
    if ((kind == Kind.NONE && processes != 1)
        || (kind == Kind.BLOCK && blockLength != EVEN_SHARE && blockLength < share)) {
      throw new MpiException(
          ErrorKind.TYPE,
          "dimension %d: %s cannot deal %d items to %d processes"
              .formatted(dimension, this, size, processes));
    }
    return Math.min(blockLength == EVEN_SHARE ? share : blockLength, size);
  }

  @Override
  public String toString() {
    String argument = blockLength == EVEN_SHARE ? "()" : "(" + blockLength + ")";
    return switch (kind) {
      case NONE -> "none()";
      case BLOCK -> "block" + argument;
      case CYCLIC -> "cyclic" + argument;
    };
  }
}
