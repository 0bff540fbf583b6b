package mpi;

import static java.util.Objects.requireNonNull;

import io.verbena.layer.Storages;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;

/**
 * The function of an {@link Op}. A subclass overrides either method, to set {@code inOut[i] = in[i]
 * op inOut[i]}. It may be called on a thread of the library's, and must not communicate. Its
 * buffers serve only during the call.
 */
public abstract class UserFunction {
  private static final Map<io.verbena.Datatype, ValueLayout> LAYOUTS =
      Map.of(
          io.verbena.Datatype.BYTE,
          ValueLayout.JAVA_BYTE,
          io.verbena.Datatype.UNSIGNED_BYTE,
          ValueLayout.JAVA_BYTE,
          io.verbena.Datatype.BOOLEAN,
          ValueLayout.JAVA_BOOLEAN,
          io.verbena.Datatype.CHAR,
          ValueLayout.JAVA_CHAR_UNALIGNED,
          io.verbena.Datatype.SHORT,
          ValueLayout.JAVA_SHORT_UNALIGNED,
          io.verbena.Datatype.INT,
          ValueLayout.JAVA_INT_UNALIGNED,
          io.verbena.Datatype.LONG,
          ValueLayout.JAVA_LONG_UNALIGNED,
          io.verbena.Datatype.FLOAT,
          ValueLayout.JAVA_FLOAT_UNALIGNED,
          io.verbena.Datatype.DOUBLE,
          ValueLayout.JAVA_DOUBLE_UNALIGNED);

  public UserFunction() {}

  /** Gets two arrays of the datatype's base element. */
  public void call(Object inVec, Object inOutVec, int count, Datatype datatype)
      throws MPIException {
    throw new UnsupportedOperationException(
        getClass().getName() + " overrides neither form of call");
  }

  /** Calls the other form with copies of the buffers, and keeps what that leaves in the second. */
  public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype)
      throws MPIException {
    Object result = arrayOf(inOut, datatype.base);
    call(arrayOf(in, datatype.base), result, count, datatype);
    store(result, inOut);
  }

  private static Object arrayOf(ByteBuffer bytes, io.verbena.Datatype base) {
    ValueLayout layout = layoutOf(base, bytes.order());
    int length = (int) (bytes.remaining() / base.size());
    Object array = Array.newInstance(layout.carrier(), length);
    if (array instanceof boolean[] flags) {
      for (int index = 0; index < length; index++) {
        flags[index] = bytes.get(bytes.position() + index) != 0;
      }
    } else {
      MemorySegment.copy(MemorySegment.ofBuffer(bytes), layout, 0, array, 0, length);
    }
    return array;
  }

  private static void store(Object array, ByteBuffer bytes) {
    if (array instanceof boolean[] flags) {
      for (int index = 0; index < flags.length; index++) {
        bytes.put(bytes.position() + index, (byte) (flags[index] ? 1 : 0));
      }
    } else {
      ValueLayout layout = layoutOf(Storages.elementOf(array), bytes.order());
      MemorySegment.copy(
          array, 0, MemorySegment.ofBuffer(bytes), layout, 0, Array.getLength(array));
    }
  }

  private static ValueLayout layoutOf(io.verbena.Datatype base, ByteOrder order) {
    return requireNonNull(LAYOUTS.get(base)).withOrder(order);
  }
}
