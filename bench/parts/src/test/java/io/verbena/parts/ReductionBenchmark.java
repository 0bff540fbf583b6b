package io.verbena.parts;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.verbena.Datatype;
import io.verbena.Op;
import io.verbena.core.pack.Reducer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** One pass of a predefined reduction over two operands, into a third buffer. */
public class ReductionBenchmark extends Part {
  @SuppressWarnings("ImmutableEnumChecker") // None of the three types can change.
  public enum Kind {
    SUM_OF_DOUBLES(Op.SUM, Datatype.DOUBLE, Integer::sum),
    MAX_OF_DOUBLES(Op.MAX, Datatype.DOUBLE, Math::max),
    SUM_OF_INTS(Op.SUM, Datatype.INT, Integer::sum);

    private final Op op;
    private final Datatype type;
    private final IntBinaryOperator model;

    Kind(Op op, Datatype type, IntBinaryOperator model) {
      this.op = op;
      this.type = type;
      this.model = model;
    }
  }

  @Param public Kind kind;

  @Param({"8", "65536"})
  public int bytes;

  private Reducer.Kernel kernel;
  private MemorySegment left;
  private MemorySegment right;
  private MemorySegment result;
  private MemorySegment expected;

  @Setup
  public void open() {
    kernel = Reducer.kernel(kind.op, kind.type);
    left = numbers(index -> index);
    right = numbers(index -> 1000 - index);
    result = numbers(_ -> 0);
    expected = numbers(index -> kind.model.applyAsInt(index, 1000 - index));
  }

  private MemorySegment numbers(IntUnaryOperator number) {
    IntStream values = IntStream.range(0, bytes / kernel.grain).map(number);
    return kind.type.consistsOf(Datatype.INT)
        ? Arena.ofAuto().allocateFrom(JAVA_INT, values.toArray())
        : Arena.ofAuto().allocateFrom(JAVA_DOUBLE, values.asDoubleStream().toArray());
  }

  @Benchmark
  public void apply() {
    kernel.apply(left.address(), right.address(), result.address(), bytes);
  }

  @TearDown
  public void check() {
    require(result.mismatch(expected) < 0, "the result is right");
  }
}
