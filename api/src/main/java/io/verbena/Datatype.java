package io.verbena;

import static java.lang.Math.multiplyExact;

import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * What one item of a buffer consists of: primitive elements at byte displacements, with the bounds
 * and extent that MPI 4.1 defines. Immutable: any thread may use it, and it needs no commit or
 * free.
 *
 * <pre>{@code
 * Datatype column = Datatype.DOUBLE.vector(64, 1, 64);
 * }</pre>
 *
 * Strides and displacements count extents of this type unless their name says bytes, and may be
 * negative. Counts may be zero. Arrays passed in are not kept.
 */
public final class Datatype {
  /** The deepest nesting of loops, structs or memory layouts. */
  public static final int MAX_DEPTH = 256;

  private static final int MAX_NAME_LENGTH = 160;
  private static final int MAX_LISTED_VALUES = 4;

  public static final Datatype BYTE = predefined("BYTE", TypeMap.of(Element.BYTE));
  public static final Datatype BOOLEAN = predefined("BOOLEAN", TypeMap.of(Element.BOOLEAN));
  public static final Datatype CHAR = predefined("CHAR", TypeMap.of(Element.CHAR));
  public static final Datatype SHORT = predefined("SHORT", TypeMap.of(Element.SHORT));
  public static final Datatype INT = predefined("INT", TypeMap.of(Element.INT));
  public static final Datatype LONG = predefined("LONG", TypeMap.of(Element.LONG));
  public static final Datatype FLOAT = predefined("FLOAT", TypeMap.of(Element.FLOAT));
  public static final Datatype DOUBLE = predefined("DOUBLE", TypeMap.of(Element.DOUBLE));

  /** The bytes of packed data. Like {@link #BYTE}, it matches a message of any type. */
  public static final Datatype PACKED = predefined("PACKED", BYTE.map);

  /** As {@link #BYTE}, but {@link Op#MIN} and {@link Op#MAX} take it to run from 0 to 255. */
  public static final Datatype UNSIGNED_BYTE = predefined("UNSIGNED_BYTE", BYTE.map);

  /** A real part, then an imaginary part. */
  public static final Datatype FLOAT_COMPLEX = pair("FLOAT_COMPLEX", FLOAT, FLOAT);

  public static final Datatype DOUBLE_COMPLEX = pair("DOUBLE_COMPLEX", DOUBLE, DOUBLE);

  /** A value, then an index. Like the other pairs, it is padded as a C struct is. */
  public static final Datatype INT_INT = pair("INT_INT", INT, INT);

  public static final Datatype SHORT_INT = pair("SHORT_INT", SHORT, INT);
  public static final Datatype LONG_INT = pair("LONG_INT", LONG, INT);
  public static final Datatype FLOAT_INT = pair("FLOAT_INT", FLOAT, INT);
  public static final Datatype DOUBLE_INT = pair("DOUBLE_INT", DOUBLE, INT);

  /** A value, then an index of the same type, so that a plain array can hold them. */
  public static final Datatype SHORT_SHORT = pair("SHORT_SHORT", SHORT, SHORT);

  public static final Datatype LONG_LONG = pair("LONG_LONG", LONG, LONG);
  public static final Datatype FLOAT_FLOAT = pair("FLOAT_FLOAT", FLOAT, FLOAT);
  public static final Datatype DOUBLE_DOUBLE = pair("DOUBLE_DOUBLE", DOUBLE, DOUBLE);

  private final String name;
  private final TypeMap map;

  /** What the same calls give where nothing is aligned, or null if that is no different. */
  private final @Nullable TypeMap unpadded;

  private final long size;
  private final long extent;
  private final long trueLowerBound;
  private final long trueUpperBound;
  private final int elementMask;

  private Datatype(String name, TypeMap map, @Nullable TypeMap unpadded) {
    checkDepth(Math.max(map.shape().outline().depth(), map.content().signature().depth()));
    this.name = name;
    this.map = map;
    this.unpadded = unpadded;
    size = map.shape().size();
    extent = map.extent();
    trueLowerBound = map.trueLowerBound();
    trueUpperBound = map.trueUpperBound();
    elementMask = map.content().elementMask();
  }

  private static Datatype predefined(String name, TypeMap map) {
    return new Datatype(name, map.asPredefined(name), null);
  }

  private static Datatype pair(String name, Datatype first, Datatype second) {
    TypeMap aligned = first.followedBy(second, Math.max(first.size, second.size));
    TypeMap tight = first.followedBy(second, first.size).asPredefined(name).unaligned();
    return new Datatype(name, aligned.asPredefined(name), first.size == second.size ? null : tight);
  }

  private TypeMap followedBy(Datatype next, long displacement) {
    return new TypeMap.Joiner(2).add(0, 1, map).add(displacement, 1, next.map).join();
  }

  /** Blocks of different types: block {@code i} is {@code blockLengths[i]} of {@code types[i]}. */
  public static Datatype struct(long[] blockLengths, long[] byteDisplacements, Datatype[] types) {
    String name = "struct(" + list(blockLengths) + ", " + list(byteDisplacements) + ", ";
    List<Datatype> listed =
        Arrays.asList(types).subList(0, Math.min(types.length, MAX_LISTED_VALUES));
    return derive(
        name + list(listed.toString(), types.length) + ")",
        Arrays.stream(types).anyMatch(type -> type.unpadded != null),
        tight -> {
          checkSameLength(blockLengths, byteDisplacements.length, "displacements");
          checkSameLength(blockLengths, types.length, "types");
          TypeMap.Joiner joiner = new TypeMap.Joiner(types.length);
          for (int block = 0; block < types.length; block++) {
            long length = blockLength(block, blockLengths[block]);
            joiner.add(byteDisplacements[block], length, types[block].map(tight));
          }
          return joiner.join();
        });
  }

  /**
   * The values of a layout, without its padding. The extent is the layout's size. Unions, addresses
   * and values in a foreign byte order are refused.
   */
  public static Datatype of(MemoryLayout layout) {
    if (layout instanceof ValueLayout value) {
      return LayoutTypes.primitive(value);
    }
    String name = layout.name().orElse("layout of " + layout.byteSize() + " bytes");
    return derive("of(" + name + ")", false, _ -> LayoutTypes.of(layout));
  }

  /** Consecutive items. */
  public Datatype contiguous(long count) {
    return derive(call("contiguous", count), item -> item.contiguous(count("count", count)));
  }

  /** Blocks of consecutive items, whose starts are {@code stride} items apart. */
  public Datatype vector(long count, long blockLength, long stride) {
    return derive(
        call("vector", count, blockLength, stride),
        item -> strided(item, count, blockLength, multiplyExact(stride, item.extent())));
  }

  /** As {@link #vector}, with the stride in bytes. */
  public Datatype byteVector(long count, long blockLength, long byteStride) {
    return derive(
        call("byteVector", count, blockLength, byteStride),
        item -> strided(item, count, blockLength, byteStride));
  }

  /** Blocks of consecutive items, each with a length and a displacement of its own. */
  public Datatype indexed(long[] blockLengths, long[] displacements) {
    return varied("indexed", blockLengths, displacements, false);
  }

  /** As {@link #indexed}, with the displacements in bytes. */
  public Datatype byteIndexed(long[] blockLengths, long[] byteDisplacements) {
    return varied("byteIndexed", blockLengths, byteDisplacements, true);
  }

  /** As {@link #indexed}, with one length for all blocks. */
  public Datatype blockIndexed(long blockLength, long[] displacements) {
    return uniform("blockIndexed", blockLength, displacements, false);
  }

  /** As {@link #blockIndexed}, with the displacements in bytes. */
  public Datatype byteBlockIndexed(long blockLength, long[] byteDisplacements) {
    return uniform("byteBlockIndexed", blockLength, byteDisplacements, true);
  }

  /** A box within a multidimensional array of this type. The extent is the whole array's. */
  public Datatype subarray(long[] sizes, long[] subsizes, long[] starts, ArrayOrder order) {
    return derive(
        call("subarray", list(sizes), list(subsizes), list(starts), order),
        item -> ArrayTypes.subarray(item, sizes, subsizes, starts, order));
  }

  /**
   * One rank's share of a multidimensional array of this type. The extent is the whole array's.
   *
   * @param grid the number of processes along each dimension; ranks fill it in row-major order
   */
  public Datatype distributedArray(
      int rank, long[] sizes, Distribution[] distributions, int[] grid, ArrayOrder order) {
    return derive(
        call("distributedArray", rank, list(sizes), "..."),
        item -> ArrayTypes.distributed(item, rank, sizes, distributions, grid, order));
  }

  /** The same data with other bounds, in bytes, which set how far apart consecutive items lie. */
  public Datatype resized(long lowerBound, long extent) {
    return derive(call("resized", lowerBound, extent), item -> item.resized(lowerBound, extent));
  }

  /**
   * This type as the same calls would have made it if no element were aligned, which is how it lies
   * in MPI's external32 representation. Displacements that were given in bytes stay as they are.
   */
  public Datatype unpadded() {
    return unpadded == null ? this : new Datatype(name, unpadded, null);
  }

  /**
   * Reverses the bytes of each element in a stretch of packed items, which starts at that packed
   * byte of the items. An element that the stretch holds only a part of stays as it is.
   */
  public void reverseByteOrder(MemorySegment packed, long first) {
    map.content().signature().reverse(packed, 0, count("first byte", first), packed.byteSize());
  }

  /** The bytes of data in one item, without gaps. */
  public long size() {
    return size;
  }

  /** The bytes from one item to the next. */
  public long extent() {
    return extent;
  }

  /** The displacement, in bytes, at which its extent starts. */
  public long lowerBound() {
    return map.lowerBound();
  }

  /** The displacement of the lowest byte of data, whatever the type was resized to. */
  public long trueLowerBound() {
    return trueLowerBound;
  }

  /** The distance from the lowest byte of data to just past the highest. */
  public long trueExtent() {
    return trueUpperBound - trueLowerBound;
  }

  /**
   * The primitive elements in the first bytes of a packed sequence of items, or -1 if those bytes
   * end inside an element. A complex number or a pair is two elements.
   */
  public long elementsIn(long bytes) {
    if (size == 0) {
      return count("byte count", bytes) == 0 ? 0 : -1;
    }
    return map.content().signature().elementsIn(count("byte count", bytes));
  }

  /**
   * The {@linkplain Element#mask() bits} of the elements that occur in this type.
   *
   * @hidden
   */
  public int elementMask() {
    return elementMask;
  }

  /**
   * Stands for the sequence of elements in so many packed bytes of repeated items. If all are of
   * one kind it is that element's {@linkplain Element#mask() mask}. Otherwise it is a hash of 30
   * bits, with the highest set and at least two of the lowest eight. Equal sequences give equal
   * fingerprints.
   *
   * @hidden
   */
  public int fingerprint(long bytes) {
    return Integer.bitCount(elementMask) <= 1 ? elementMask : mixedFingerprint(bytes);
  }

  private int mixedFingerprint(long bytes) {
    Signature signature = map.content().signature();
    Signature first = signature.first();
    long hash = signature.hashOf(bytes);
    if (hash == first.hashOf(bytes)) {
      return first.element().mask();
    }
    int folded = (int) ((Long.rotateLeft(hash, 32) * 0xbf58476d1ce4e5b9L) >>> 34) | 1 << 29;
    return Integer.bitCount(folded & 0xff) > 1 ? folded : folded ^ 0xff;
  }

  /**
   * Whether all the data is items of one predefined type. It tells {@code DOUBLE_COMPLEX} from two
   * {@code DOUBLE}, which have the same elements but multiply differently.
   */
  public boolean consistsOf(Datatype predefined) {
    return predefined.name.equals(map.content().base());
  }

  /**
   * Where the data of one item lies, from {@link #shapeOrigin()}.
   *
   * @hidden
   */
  public Shape shape() {
    return map.shape();
  }

  /**
   * The displacement of the byte that is packed first.
   *
   * @hidden
   */
  public long shapeOrigin() {
    return map.origin();
  }

  /** The expression that made this type, shortened if it is long. */
  @Override
  public String toString() {
    return name;
  }

  TypeMap map() {
    return map;
  }

  long trueUpperBound() {
    return trueUpperBound;
  }

  static void checkDepth(int depth) {
    if (depth > MAX_DEPTH) {
      throw new MpiException(
          ErrorKind.TYPE, "a datatype may be nested at most " + MAX_DEPTH + " levels deep");
    }
  }

  private TypeMap map(boolean tight) {
    return tight && unpadded != null ? unpadded : map;
  }

  private static TypeMap strided(TypeMap item, long count, long blockLength, long byteStride) {
    return item.contiguous(count("block length", blockLength))
        .repeat(count("count", count), byteStride);
  }

  private Datatype varied(
      String method, long[] blockLengths, long[] displacements, boolean inBytes) {
    return derive(
        call(method, list(blockLengths), list(displacements)),
        item -> {
          checkSameLength(blockLengths, displacements.length, "displacements");
          return blocks(
              item, block -> blockLength(block, blockLengths[block]), displacements, inBytes);
        });
  }

  private Datatype uniform(String method, long blockLength, long[] displacements, boolean inBytes) {
    return derive(
        call(method, blockLength, list(displacements)),
        item -> {
          long length = count("block length", blockLength);
          return blocks(item, _ -> length, displacements, inBytes);
        });
  }

  private static TypeMap blocks(
      TypeMap item, IntToLongFunction lengths, long[] displacements, boolean inBytes) {
    long unit = inBytes ? 1 : item.extent();
    TypeMap.Joiner joiner = new TypeMap.Joiner(displacements.length);
    for (int block = 0; block < displacements.length; block++) {
      joiner.add(multiplyExact(displacements[block], unit), lengths.applyAsLong(block), item);
    }
    return joiner.join();
  }

  private Datatype derive(String expression, Function<TypeMap, TypeMap> fromItem) {
    return derive(expression, unpadded != null, tight -> fromItem.apply(map(tight)));
  }

  /**
   * Builds a type, and puts the expression that describes it in front of any refusal.
   *
   * @param padded whether a type that it is built from has padding
   * @param builder is told whether to take those types without it
   */
  private static Datatype derive(
      String expression, boolean padded, Function<Boolean, TypeMap> builder) {
    String name = expression;
    if (name.length() > MAX_NAME_LENGTH) {
      int kept = (MAX_NAME_LENGTH - 3) / 2;
      name = name.substring(0, kept) + "..." + name.substring(name.length() - kept);
    }
    try {
      TypeMap map = builder.apply(false);
      TypeMap tight = (padded ? builder.apply(true) : map).unaligned();
      return new Datatype(name, map, padded || tight.extent() != map.extent() ? tight : null);
    } catch (ArithmeticException overflow) {
      throw Mistakes.of(ErrorKind.TYPE, name + ": its size or bounds overflow a long", overflow);
    } catch (MpiException refusal) {
      throw Mistakes.of(refusal.kind(), name + ": " + refusal.getMessage());
    }
  }

  private String call(String method, Object... arguments) {
    String listed = Arrays.toString(arguments);
    return name + "." + method + "(" + listed.substring(1, listed.length() - 1) + ")";
  }

  private static String list(long[] values) {
    long[] listed = Arrays.copyOf(values, Math.min(values.length, MAX_LISTED_VALUES));
    return list(Arrays.toString(listed), values.length);
  }

  private static String list(String listed, int length) {
    return length <= MAX_LISTED_VALUES
        ? listed
        : listed.substring(0, listed.length() - 1) + ", ... " + length + " in all]";
  }

  private static long count(String what, long value) {
    if (value < 0) {
      throw new MpiException(ErrorKind.COUNT, "the " + what + " is negative: " + value);
    }
    return value;
  }

  private static long blockLength(int block, long length) {
    return length >= 0 ? length : count("length of block " + block, length);
  }

  private static void checkSameLength(long[] blockLengths, int length, String others) {
    if (blockLengths.length != length) {
      throw new MpiException(
          ErrorKind.TYPE, blockLengths.length + " block lengths, but " + length + " " + others);
    }
  }
}
