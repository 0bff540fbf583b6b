package io.verbena.spi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/**
 * Native memory by address, unchecked: the caller vouches that the range is mapped and stays so.
 * Any thread may call. Ordered and atomic access needs natural alignment.
 */
public final class Memory {
  public static final int CACHE_LINE = 64;

  /** The whole address space. As a constant it lets the JIT drop type and liveness checks. */
  @SuppressWarnings("restricted")
  public static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

  private static final VarHandle INT = JAVA_INT.varHandle();
  private static final VarHandle LONG = JAVA_LONG.varHandle();

  private Memory() {}

  public static int getInt(long address) {
    return ALL.get(JAVA_INT_UNALIGNED, address);
  }

  public static void putInt(long address, int value) {
    ALL.set(JAVA_INT_UNALIGNED, address, value);
  }

  public static long getLong(long address) {
    return ALL.get(JAVA_LONG_UNALIGNED, address);
  }

  public static void putLong(long address, long value) {
    ALL.set(JAVA_LONG_UNALIGNED, address, value);
  }

  public static int getIntAcquire(long address) {
    return (int) INT.getAcquire(ALL, address);
  }

  public static int getAndSetInt(long address, int value) {
    return (int) INT.getAndSet(ALL, address, value);
  }

  public static boolean compareAndSetInt(long address, int expected, int value) {
    return INT.compareAndSet(ALL, address, expected, value);
  }

  public static void putIntRelease(long address, int value) {
    INT.setRelease(ALL, address, value);
  }

  public static long getLongAcquire(long address) {
    return (long) LONG.getAcquire(ALL, address);
  }

  public static void putLongRelease(long address, long value) {
    LONG.setRelease(ALL, address, value);
  }

  public static long getAndSetLong(long address, long value) {
    return (long) LONG.getAndSet(ALL, address, value);
  }

  public static long getAndBitwiseOrLong(long address, long bits) {
    return (long) LONG.getAndBitwiseOr(ALL, address, bits);
  }

  public static long getAndAddLong(long address, long delta) {
    return (long) LONG.getAndAdd(ALL, address, delta);
  }

  /** Copies as {@code memmove} does. */
  public static void copy(long from, long to, long bytes) {
    MemorySegment.copy(ALL, from, ALL, to, bytes);
  }

  /**
   * Zeroes a word in each cache line of a range. That makes the lines this core's alone, and many
   * at a time. Another core then takes them about twice as fast as lines that two have shared.
   */
  public static void takeLines(long address, int bytes) {
    for (int at = 0; at <= bytes - Long.BYTES; at += CACHE_LINE) {
      putLong(address + at, 0);
    }
  }

  /** Rounds up to a multiple of a power of two. */
  public static long alignUp(long value, long alignment) {
    return (value + alignment - 1) & -alignment;
  }
}
