package io.verbena.core.pack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.Element;
import io.verbena.MpiException;
import io.verbena.Op;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReducerTest {
  private static final int GUARD = 19;
  private static final double[] SPECIAL = {0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY};

  @Test
  void operationsAreDefinedAsInMpi() {
    assertThat(supported(Element.BOOLEAN))
        .containsExactly(Op.LOGICAL_AND, Op.LOGICAL_OR, Op.LOGICAL_XOR);
    assertThat(supported(Element.FLOAT)).containsExactly(Op.SUM, Op.PRODUCT, Op.MIN, Op.MAX);
    assertThat(supported(Element.DOUBLE)).isEqualTo(supported(Element.FLOAT));
    for (Element integer :
        List.of(Element.BYTE, Element.CHAR, Element.SHORT, Element.INT, Element.LONG)) {
      assertThat(supported(integer))
          .containsExactlyElementsOf(EnumSet.range(Op.SUM, Op.BITWISE_XOR));
    }
    assertThatThrownBy(() -> Reducer.reduce(Op.BITWISE_OR, Element.DOUBLE, 0, 0, 0))
        .isInstanceOf(MpiException.class)
        .hasMessage("BITWISE_OR is not defined on DOUBLE");
  }

  private static List<Op> supported(Element element) {
    return Arrays.stream(Op.values()).filter(op -> Reducer.supports(op, element)).toList();
  }

  @ParameterizedTest
  @EnumSource
  void everyOperationAgreesWithPlainArithmetic(Element element) {
    Random random = new Random(7);
    for (Op op : supported(element)) {
      for (int count : new int[] {0, 1, 2, 7, 8, 31, 32, 33, 127, 128, 129, 1000, 4096, 20_001}) {
        check(op, element, count, random);
      }
    }
  }

  private static void check(Op op, Element element, int count, Random random) {
    ByteBuffer in = values(element, count, random);
    ByteBuffer inOut = values(element, count, random);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment source = arena.allocate(in.capacity()).copyFrom(MemorySegment.ofBuffer(in));
      MemorySegment target = arena.allocate(in.capacity()).copyFrom(MemorySegment.ofBuffer(inOut));
      Reducer.reduce(op, element, source.address() + GUARD, target.address() + GUARD, count);
      ByteBuffer actual = target.asByteBuffer().order(inOut.order());
      for (int index = 0; index < count; index++) {
        Number a = get(in, element, index);
        Number b = get(inOut, element, index);
        put(inOut, element, index, apply(op, a, b));
        // Which NaN comes out is up to the processor.
        put(actual, element, index, get(actual, element, index));
      }
      assertThat(actual.mismatch(inOut)).as("%s of %d %s", op, count, element).isEqualTo(-1);
      assertThat(source.asByteBuffer().mismatch(in)).isEqualTo(-1);
    }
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
      case REPLACE, NO_OP -> throw new IllegalArgumentException(op + " reduces nothing");
    };
  }

  private static ByteBuffer values(Element element, int count, Random random) {
    byte[] bytes = new byte[count * element.bytes() + 2 * GUARD];
    random.nextBytes(bytes);
    ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    for (int index = 0; index < count; index++) {
      if (random.nextInt(3) == 0) {
        put(buffer, element, index, SPECIAL[random.nextInt(SPECIAL.length)]);
      }
    }
    return buffer;
  }

  /** A {@code Double} for floating point and a {@code Long} for the rest. */
  private static Number get(ByteBuffer buffer, Element element, int index) {
    int at = GUARD + index * element.bytes();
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

  private static void put(ByteBuffer buffer, Element element, int index, Number value) {
    int at = GUARD + index * element.bytes();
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
