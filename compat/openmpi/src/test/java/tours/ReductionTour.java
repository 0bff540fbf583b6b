package tours;

import static mpi.MPI.INT;
import static mpi.MPI.SUM;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Datatype;
import mpi.DoubleComplex;
import mpi.DoubleInt;
import mpi.FloatComplex;
import mpi.FloatInt;
import mpi.Int2;
import mpi.LongInt;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Request;
import mpi.ShortInt;
import mpi.UserFunction;

/** The predefined operations, and the program's own. */
final class ReductionTour extends Tour {
  ReductionTour() throws MPIException {}

  @Override
  void run() throws MPIException {
    predefined();
    unsigned();
    pairs();
    complex();
    bigEndian();
    own();
  }

  private void predefined() throws MPIException {
    Op[] ops = {
      MPI.MAX, MPI.MIN, SUM, MPI.PROD, MPI.LAND, MPI.BAND, MPI.LOR, MPI.BOR, MPI.LXOR, MPI.BXOR
    };
    int[] expected = {6, -3, 3, -18, 1, 4, 1, -1, 0, -5};
    boolean[] ofTrueAndFalse = {true, false, true, false, false, false, true, true, true, true};
    for (int index = 0; index < ops.length; index++) {
      int[] value = {-3};
      Comm.reduceLocal(new int[] {6}, value, 1, INT, ops[index]);
      same(value[0], expected[index]);
      boolean[] flag = {false};
      Comm.reduceLocal(new boolean[] {true}, flag, 1, MPI.BOOLEAN, ops[index]);
      same(flag[0], ofTrueAndFalse[index]);
      ByteBuffer bigEndian = ByteBuffer.allocate(2).putShort(0, (short) -3);
      Comm.reduceLocal(
          ByteBuffer.allocate(2).putShort(0, (short) 6), bigEndian, 1, MPI.SHORT, ops[index]);
      same((int) bigEndian.getShort(0), expected[index]);
      check(ops[index].isCommutative());
    }
    fails(MPI.ERR_OP, SUM::free);
  }

  private void unsigned() throws MPIException {
    // Long enough for the loops that take several at once, with some left over.
    byte[] rising = new byte[259];
    byte[] least = new byte[rising.length];
    for (int index = 0; index < rising.length; index++) {
      rising[index] = (byte) (index + 200);
      least[index] = 100;
    }
    byte[] most = least.clone();
    Comm.reduceLocal(rising, least, rising.length, MPI.BYTE, MPI.MIN);
    Comm.reduceLocal(rising, most, rising.length, MPI.BYTE, MPI.MAX);
    same(
        table(rising.length, at -> least[at] & 0xff),
        table(rising.length, at -> Math.min(100, rising[at] & 0xff)));
    same(
        table(rising.length, at -> most[at] & 0xff),
        table(rising.length, at -> Math.max(100, rising[at] & 0xff)));
    char[] letter = {rank == 0 ? '\ufff0' : 'a'};
    world.allReduce(letter, 1, MPI.CHAR, MPI.MAX);
    same(letter[0], '\ufff0');
  }

  private void pairs() throws MPIException {
    ByteBuffer two = MPI.newByteBuffer(32);
    Int2.Data ints = MPI.int2.getData(two, 1);
    ints.putValue(rank + 5);
    ints.putIndex(rank + 1);
    world.allReduce(two, 2, MPI.INT2, MPI.MAXLOC);
    check(ints.getValue() == size + 4 && ints.getIndex() == size);

    ShortInt.Data shorts = MPI.shortInt.getData(two, 1);
    shorts.putValue((short) (rank + 5));
    shorts.putIndex(rank + 1);
    world.allReduce(two, 2, MPI.SHORT_INT, MPI.MAXLOC);
    check(shorts.getValue() == size + 4 && shorts.getIndex() == size);

    LongInt.Data longs = MPI.longInt.getData(two, 1);
    longs.putValue(rank + 5);
    longs.putIndex(rank + 1);
    world.allReduce(two, 2, MPI.LONG_INT, MPI.MAXLOC);
    check(longs.getValue() == size + 4 && longs.getIndex() == size);

    FloatInt.Data floats = MPI.floatInt.getData(two, 1);
    floats.putValue(rank + 5);
    floats.putIndex(rank + 1);
    world.allReduce(two, 2, MPI.FLOAT_INT, MPI.MAXLOC);
    check(floats.getValue() == size + 4 && floats.getIndex() == size);

    DoubleInt.Data doubles = MPI.doubleInt.getData(two, 1);
    doubles.putValue(rank + 5);
    doubles.putIndex(rank + 1);
    world.allReduce(two, 2, MPI.DOUBLE_INT, MPI.MAXLOC);
    check(doubles.getValue() == size + 4 && doubles.getIndex() == size);

    same(MPI.doubleInt.getType(), MPI.DOUBLE_INT);
  }

  private void complex() throws MPIException {
    float[] floats = new float[4];
    FloatComplex.get(floats).putReal(2);
    FloatComplex.get(floats, 1).putImag(3);
    ByteBuffer floatBytes = MPI.newByteBuffer(32);
    FloatComplex.get(floatBytes).putImag(5);
    FloatComplex.get(floatBytes, 1).putImag(7);
    Comm.reduceLocal(floats, floatBytes, 2, MPI.FLOAT_COMPLEX, MPI.PROD);
    FloatBuffer floatProduct = floatBytes.asFloatBuffer();
    check(
        FloatComplex.get(floatProduct).getImag() == 10
            && FloatComplex.get(floatProduct, 1).getReal() == -21);
    check(FloatComplex.get(floats, 1).getBuffer().get(1) == 3);

    double[] doubles = new double[4];
    DoubleComplex.get(doubles).putReal(2);
    DoubleComplex.get(doubles, 1).putImag(3);
    ByteBuffer doubleBytes = MPI.newByteBuffer(32);
    DoubleComplex.get(doubleBytes).putImag(5);
    DoubleComplex.get(doubleBytes, 1).putImag(7);
    Comm.reduceLocal(doubles, doubleBytes, 2, MPI.DOUBLE_COMPLEX, MPI.PROD);
    DoubleBuffer doubleProduct = doubleBytes.asDoubleBuffer();
    check(
        DoubleComplex.get(doubleProduct).getImag() == 10
            && DoubleComplex.get(doubleProduct, 1).getReal() == -21);
    check(DoubleComplex.get(doubles, 1).getBuffer().get(1) == 3);
  }

  private void bigEndian() throws MPIException {
    ByteBuffer data = ByteBuffer.allocateDirect(8).putInt(0, 200);
    world.allReduce(data, 1, INT, SUM);
    same(data.getInt(0), 200 * size);
    world.allReduce(data.putFloat(0, 1.5f), 1, MPI.FLOAT, SUM);
    same(data.getFloat(0), 1.5f * size);
    world.allReduce(data.putDouble(0, -rank - 1), 1, MPI.DOUBLE, MPI.MIN);
    same(data.getDouble(0), (double) -size);
    check(
        fails(MPI.ERR_TYPE, () -> world.allReduce(data, new int[1], 1, INT, SUM))
            .contains("byte order"));
    check(
        fails(MPI.ERR_OP, () -> world.allReduce(data, 1, MPI.INT2, MPI.MINLOC))
            .contains("byte order"));
  }

  /** Writes one number's digits after the other's, which shows the order of the ranks. */
  private static int join(int first, int second) {
    return Integer.parseInt(first + "" + second);
  }

  private void own() throws MPIException {
    UserFunction onArrays =
        new UserFunction() {
          @Override
          public void call(Object in, Object inOut, int count, Datatype type) throws MPIException {
            int[] second = (int[]) inOut;
            same(second.length, count * type.getExtent());
            for (int at = 0; at < second.length; at += type.getExtent()) {
              second[at] = join(((int[]) in)[at], second[at]);
            }
          }
        };
    UserFunction onBytes =
        new UserFunction() {
          @Override
          public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype type)
              throws MPIException {
            for (int at = 0; at < inOut.capacity(); at += 4 * type.getExtent()) {
              inOut.putInt(at, join(in.getInt(at), inOut.getInt(at)));
            }
          }
        };
    int joined =
        IntStream.range(0, size).map(index -> index % 9 + 1).reduce(0, ReductionTour::join);
    for (UserFunction function : List.of(onArrays, onBytes)) {
      Op op = new Op(function, false);
      Datatype spaced = committed(Datatype.createResized(INT, 0, 8));
      int[] values = table(10_000, at -> at % 2 == 0 ? rank % 9 + 1 : -1);
      Request request = world.iAllReduce(values, values.length / 2, spaced, op);
      check(!op.isCommutative() && !op.isNull());
      op.free();
      request.waitFor();
      same(values, table(values.length, at -> at % 2 == 0 ? joined : -1));
      check(op.isNull());
      fails(MPI.ERR_OP, () -> world.allReduce(values, 1, INT, op));
    }
    ByteBuffer second = MPI.newByteBuffer(4).putInt(0, 2);
    onArrays.call(MPI.newByteBuffer(4).putInt(0, 1), second, 1, INT);
    same(second.getInt(0), 12);
    throwsA(
        UnsupportedOperationException.class, () -> onBytes.call(new int[1], new int[1], 1, INT));
  }
}
