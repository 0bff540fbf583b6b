package tours;

import static mpi.MPI.INT;

import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Status;

/** Checks on every rank of a job of any size. A failed one ends the job with its stack trace. */
abstract class Tour {
  interface Call {
    void run() throws Exception;
  }

  final Intracomm world = MPI.COMM_WORLD;
  final int rank;
  final int size;
  final int left;
  final int right;

  Tour() throws MPIException {
    rank = world.getRank();
    size = world.getSize();
    left = (rank + size - 1) % size;
    right = (rank + 1) % size;
  }

  abstract void run() throws Exception;

  static void check(boolean holds) {
    if (!holds) {
      throw new AssertionError();
    }
  }

  static void same(Object actual, Object expected) {
    if (!Objects.deepEquals(actual, expected)) {
      throw new AssertionError(
          "got and expected: " + Arrays.deepToString(new Object[] {actual, expected}));
    }
  }

  /** The buffer begins with these. */
  static void holds(IntBuffer buffer, int... expected) {
    int[] actual = new int[expected.length];
    buffer.get(0, actual);
    same(actual, expected);
  }

  static void from(Status status, int source, int tag, int ints) throws MPIException {
    same(
        new int[] {status.getSource(), status.getTag(), status.getCount(INT)},
        new int[] {source, tag, ints});
  }

  /** Gives the message. */
  static String fails(int errorClass, Call call) {
    MPIException failure = throwsA(MPIException.class, call);
    if (failure.getErrorClass() != errorClass || failure.getErrorCode() != errorClass) {
      throw new AssertionError("class " + failure.getErrorClass() + ", not " + errorClass, failure);
    }
    return failure.getMessage();
  }

  static <T extends Exception> T throwsA(Class<T> kind, Call call) {
    try {
      call.run();
    } catch (Exception e) {
      if (kind.isInstance(e)) {
        return kind.cast(e);
      }
      throw new AssertionError("not a " + kind, e);
    }
    throw new AssertionError("no " + kind);
  }

  static IntBuffer ints(int... values) {
    return MPI.newIntBuffer(values.length).put(0, values);
  }

  static int[] table(int length, IntUnaryOperator entry) {
    return IntStream.range(0, length).map(entry).toArray();
  }

  static IntBuffer blank(int length) {
    return ints(table(length, _ -> -1));
  }

  static Datatype committed(Datatype type) throws MPIException {
    type.commit();
    return type;
  }

  /** The sum of the first so many numbers from zero. */
  static int sumBelow(int count) {
    return count * (count - 1) / 2;
  }
}
