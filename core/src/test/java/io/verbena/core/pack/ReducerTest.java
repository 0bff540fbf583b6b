package io.verbena.core.pack;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.SPARSE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Datatype;
import io.verbena.Element;
import io.verbena.Op;
import io.verbena.core.pack.Reducer.Kernel;
import io.verbena.core.pack.StorageKind.Stored;
import io.verbena.spi.Memory;
import io.verbena.spi.MemoryViews;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.FieldSource;

class ReducerTest {
  private static final int GUARD = 19;
  private static final double[] SPECIAL = {0.0, -0.0, 1, -1, Double.NaN, Double.POSITIVE_INFINITY};

  private static final Set<Op> ALL = EnumSet.range(Op.SUM, Op.BITWISE_XOR);
  private static final Set<Op> ARITHMETIC = EnumSet.range(Op.SUM, Op.MAX);
  private static final Set<Op> COMPLEX = EnumSet.of(Op.SUM, Op.PRODUCT);
  private static final Set<Op> LOCATION = EnumSet.of(Op.MIN_LOCATION, Op.MAX_LOCATION);

  /** A predefined type, the operations that MPI defines on it, and its elements. */
  record Type(Datatype datatype, Set<Op> ops, List<Element> elements) {
    Type(Datatype datatype, Set<Op> ops, Element... elements) {
      this(datatype, ops, List.of(elements));
    }
  }

  static final List<Type> TYPES =
      List.of(
          new Type(
              Datatype.BOOLEAN, EnumSet.range(Op.LOGICAL_AND, Op.LOGICAL_XOR), Element.BOOLEAN),
          new Type(Datatype.BYTE, ALL, Element.BYTE),
          new Type(Datatype.CHAR, ALL, Element.CHAR),
          new Type(Datatype.SHORT, ALL, Element.SHORT),
          new Type(Datatype.INT, ALL, Element.INT),
          new Type(Datatype.LONG, ALL, Element.LONG),
          new Type(Datatype.FLOAT, ARITHMETIC, Element.FLOAT),
          new Type(Datatype.DOUBLE, ARITHMETIC, Element.DOUBLE),
          new Type(Datatype.FLOAT_COMPLEX, COMPLEX, Element.FLOAT, Element.FLOAT),
          new Type(Datatype.DOUBLE_COMPLEX, COMPLEX, Element.DOUBLE, Element.DOUBLE),
          new Type(Datatype.SHORT_INT, LOCATION, Element.SHORT, Element.INT),
          new Type(Datatype.INT_INT, LOCATION, Element.INT, Element.INT),
          new Type(Datatype.LONG_INT, LOCATION, Element.LONG, Element.INT),
          new Type(Datatype.FLOAT_INT, LOCATION, Element.FLOAT, Element.INT),
          new Type(Datatype.DOUBLE_INT, LOCATION, Element.DOUBLE, Element.INT),
          new Type(Datatype.SHORT_SHORT, LOCATION, Element.SHORT, Element.SHORT),
          new Type(Datatype.LONG_LONG, LOCATION, Element.LONG, Element.LONG),
          new Type(Datatype.FLOAT_FLOAT, LOCATION, Element.FLOAT, Element.FLOAT),
          new Type(Datatype.DOUBLE_DOUBLE, LOCATION, Element.DOUBLE, Element.DOUBLE));

  @ParameterizedTest
  @FieldSource("TYPES")
  void operationsAreDefinedAsInMpi(Type type) {
    assertThat(supported(type.datatype)).containsExactlyElementsOf(type.ops);
    for (Op op : Op.values()) {
      assertThat(Reducer.kernel(op, type.datatype.vector(3, 2, 5)))
          .isSameAs(Reducer.kernel(op, type.datatype));
    }
  }

  @Test
  void mixedTypesTakeNoOperationAndEmptyOnesAny() {
    assertThat(supported(Datatype.PACKED)).isEmpty();
    assertThat(supported(struct(Datatype.DOUBLE, Datatype.INT))).isEmpty();
    assertThat(supported(struct(Datatype.DOUBLE, Datatype.DOUBLE_COMPLEX))).isEmpty();
    assertThat(supported(struct(Datatype.INT, Datatype.INT))).containsExactlyElementsOf(ALL);
    assertThat(supported(Datatype.DOUBLE.contiguous(0)))
        .containsExactlyElementsOf(EnumSet.range(Op.SUM, Op.MAX_LOCATION));
  }

  @Test
  void aLoneNaNIsUnifiedWhereverItLiesAndInfinityIsNot() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment memory = arena.allocate(8 * 70, 8);
      for (int index = 0; index < 70; index++) {
        memory.fill((byte) 0).setAtIndex(JAVA_LONG, index, 0xfff0000000000001L);
        memory.setAtIndex(JAVA_DOUBLE, (index + 1) % 70, Double.NEGATIVE_INFINITY);
        Reducer.kernel(Op.SUM, Datatype.DOUBLE).unifyNaNs(memory.address(), 8 * 70);
        assertThat(memory.getAtIndex(JAVA_LONG, index)).isEqualTo(0x7ff8000000000000L);
        assertThat(memory.getAtIndex(JAVA_DOUBLE, (index + 1) % 70)).isInfinite();

        memory.fill((byte) 0).setAtIndex(JAVA_INT, index, 0xff800001);
        Reducer.kernel(Op.SUM, Datatype.FLOAT).unifyNaNs(memory.address(), 4 * 70);
        assertThat(memory.getAtIndex(JAVA_INT, index)).isEqualTo(0x7fc00000);
      }
    }
  }

  private static Datatype struct(Datatype... two) {
    return Datatype.struct(new long[] {1, 1}, new long[] {0, 8}, two);
  }

  private static List<Op> supported(Datatype type) {
    return Arrays.stream(Op.values()).filter(op -> Reducer.kernel(op, type) != null).toList();
  }

  @ParameterizedTest
  @FieldSource("TYPES")
  void everyOperationAgreesWithPlainArithmetic(Type type) {
    Random random = new Random(7);
    for (Op op : type.ops) {
      for (int count : new int[] {0, 1, 2, 7, 127, 128, 129, 143, 3001}) {
        // The result goes over the left operand, over the right one, or apart from both.
        for (int out = 0; out < 3; out++) {
          check(op, type, count, out, random);
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"INTS", "LONGS", "FLOATS", "DOUBLES"})
  void anArrayGivesWhatNativeMemoryGives(StorageKind kind) {
    Type type =
        TYPES.stream().filter(t -> t.elements.equals(List.of(kind.element))).findFirst().get();
    Random random = new Random(11);
    for (Op op : type.ops) {
      for (int count : new int[] {0, 1, 3, 4, 7, 3001}) {
        checkArray(Reducer.kernel(op, type.datatype), kind, type, count, random);
      }
    }
  }

  private static void checkArray(
      Kernel kernel, StorageKind kind, Type type, int count, Random random) {
    int bytes = count * kernel.grain;
    int skipped = 3 * kernel.grain;
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment values = MemorySegment.ofBuffer(values(type, count, random));
      long left = arena.allocate(values.byteSize()).copyFrom(values).address() + GUARD;
      long right = left + bytes + GUARD;
      MemorySegment expected = arena.allocate(bytes + 2L * skipped);
      Memory.copy(right, expected.address() + skipped, bytes);
      Stored operand = kind.store(expected.toArray(JAVA_BYTE), 0, type.datatype, 0);
      Object array = operand.span().storage();
      assertThat(kernel.takes(array)).isTrue();
      kernel.apply(left, right, expected.address() + skipped, bytes);

      MemorySegment apart = arena.allocate(expected.byteSize());
      kernel.applyToArray(left, array, skipped, null, apart.address() + skipped, bytes);
      kernel.applyToArray(left, array, skipped, array, skipped, bytes);
      MemorySegment inPlace = arena.allocateFrom(JAVA_BYTE, operand.contents().get());
      for (MemorySegment result : List.of(expected, apart, inPlace)) {
        kernel.unifyNaNs(result.address(), result.byteSize());
        assertThat(result.mismatch(expected)).as("%d %s", count, type.datatype).isEqualTo(-1);
      }
    }
  }

  @Test
  void rangesMayPassFromOneViewToTheNext(@TempDir Path folder) throws IOException {
    long gibibyte = 1 << 30;
    int count = 5 * MemoryViews.REACH / 2 / Long.BYTES + 3;
    long bytes = (long) count * Long.BYTES;
    try (Arena arena = Arena.ofConfined();
        FileChannel file =
            FileChannel.open(folder.resolve("holes"), CREATE_NEW, SPARSE, READ, WRITE)) {
      long start =
          file.map(FileChannel.MapMode.READ_WRITE, 0, gibibyte + 2 * bytes, arena).address();
      long address = Memory.alignUp(start + 11, gibibyte) - 11;
      for (long index = 0; index < count; index++) {
        Memory.putLong(address + index * Long.BYTES, index);
      }
      Reducer.kernel(Op.SUM, Datatype.LONG).apply(address, address, address, bytes);
      assertThat(
              LongStream.range(0, count)
                  .filter(at -> Memory.getLong(address + at * Long.BYTES) != 2 * at)
                  .findFirst())
          .isEmpty();
    }
  }

  private static void check(Op op, Type type, int count, int out, Random random) {
    Kernel kernel = Reducer.kernel(op, type.datatype);
    assertThat(kernel.grain).isEqualTo(type.datatype.size());
    int bytes = count * kernel.grain;
    int stride = bytes + GUARD;
    ByteBuffer expected = values(type, count, random);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment actual =
          arena.allocate(expected.capacity()).copyFrom(MemorySegment.ofBuffer(expected));
      long left = actual.address() + GUARD;
      kernel.apply(left, left + stride, left + (long) out * stride, bytes);
      kernel.unifyNaNs(left + (long) out * stride, bytes);
      for (int at = GUARD; at < GUARD + bytes; at += kernel.grain) {
        List<Number> result =
            apply(op, type, get(expected, type, at), get(expected, type, at + stride));
        put(expected, type, at + out * stride, result);
      }
      assertThat(actual.mismatch(MemorySegment.ofBuffer(expected)))
          .as("%s of %d %s into range %d", op, count, type.datatype, out)
          .isEqualTo(-1);
    }
  }

  private static List<Number> apply(Op op, Type type, List<Number> a, List<Number> b) {
    Number first = a.getFirst();
    if (a.size() == 1) {
      return List.of(apply(op, first, b.getFirst()));
    }
    if (op == Op.SUM) {
      return List.of(apply(op, first, b.getFirst()), apply(op, a.getLast(), b.getLast()));
    }
    if (op == Op.PRODUCT) {
      return List.of(
          times(type, first, b.getFirst()) - times(type, a.getLast(), b.getLast()),
          times(type, first, b.getLast()) + times(type, a.getLast(), b.getFirst()));
    }
    Number best = apply(op == Op.MIN_LOCATION ? Op.MIN : Op.MAX, first, b.getFirst());
    boolean tie =
        first.equals(b.getFirst()) || (first.doubleValue() == 0 && b.getFirst().doubleValue() == 0);
    Number index = best.equals(first) ? a.getLast() : b.getLast();
    return List.of(best, tie ? apply(Op.MIN, a.getLast(), b.getLast()) : index);
  }

  private static double times(Type type, Number a, Number b) {
    double product = a.doubleValue() * b.doubleValue();
    return type.elements.contains(Element.FLOAT) ? (float) product : product;
  }

  private static Number apply(Op op, Number left, Number right) {
    if (left instanceof Double a && right instanceof Double b) {
      return switch (op) {
        case SUM -> a + b;
        case PRODUCT -> a * b;
        case MIN -> Math.min(a, b);
        default -> Math.max(a, b);
      };
    }
    long a = left.longValue();
    long b = right.longValue();
    return switch (op) {
      case SUM -> a + b;
      case PRODUCT -> a * b;
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      case LOGICAL_AND -> a != 0 && b != 0 ? 1L : 0L;
      case LOGICAL_OR -> a != 0 || b != 0 ? 1L : 0L;
      case LOGICAL_XOR -> (a != 0) != (b != 0) ? 1L : 0L;
      case BITWISE_AND -> a & b;
      case BITWISE_OR -> a | b;
      case BITWISE_XOR -> a ^ b;
      default -> throw new IllegalArgumentException(op + " is not for single elements");
    };
  }

  /** Three ranges of random bits between guards, with special values and ties. */
  private static ByteBuffer values(Type type, int count, Random random) {
    int grain = (int) type.datatype.size();
    int stride = count * grain + GUARD;
    byte[] bytes = new byte[GUARD + 3 * stride];
    random.nextBytes(bytes);
    ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    for (int index = 0; index < 2 * count; index++) {
      if (random.nextBoolean()) {
        int at = GUARD + index % 2 * stride + index / 2 * grain;
        put(buffer, type.elements.getFirst(), at, SPECIAL[random.nextInt(SPECIAL.length)]);
      }
    }
    return buffer;
  }

  private static List<Number> get(ByteBuffer buffer, Type type, int at) {
    Element first = type.elements.getFirst();
    return type.elements.size() == 1
        ? List.of(get(buffer, first, at))
        : List.of(get(buffer, first, at), get(buffer, type.elements.getLast(), at + first.bytes()));
  }

  /** A {@code Double} for floating point and a {@code Long} for the rest. */
  private static Number get(ByteBuffer buffer, Element element, int at) {
    return switch (element) {
      case BYTE, BOOLEAN -> (long) buffer.get(at);
      case CHAR -> (long) buffer.getChar(at);
      case SHORT -> (long) buffer.getShort(at);
      case INT -> (long) buffer.getInt(at);
      case LONG -> buffer.getLong(at);
      case FLOAT -> (double) buffer.getFloat(at);
      case DOUBLE -> buffer.getDouble(at);
    };
  }

  private static void put(ByteBuffer buffer, Type type, int at, List<Number> unit) {
    for (int index = 0; index < unit.size(); index++) {
      put(
          buffer,
          type.elements.get(index),
          at + index * type.elements.getFirst().bytes(),
          unit.get(index));
    }
  }

  /** Writes every NaN as the canonical one. */
  private static void put(ByteBuffer buffer, Element element, int at, Number value) {
    switch (element) {
      case BYTE, BOOLEAN -> buffer.put(at, value.byteValue());
      case CHAR, SHORT -> buffer.putShort(at, value.shortValue());
      case INT -> buffer.putInt(at, value.intValue());
      case LONG -> buffer.putLong(at, value.longValue());
      case FLOAT -> buffer.putInt(at, Float.floatToIntBits(value.floatValue()));
      case DOUBLE -> buffer.putLong(at, Double.doubleToLongBits(value.doubleValue()));
    }
  }
}
