package tours;

import static mpi.MPI.INT;

import java.nio.ByteBuffer;
import java.util.List;
import mpi.Int2;
import mpi.MPI;
import mpi.MPIException;
import mpi.ShortInt;
import mpi.Struct;

/** Records with fields of every kind. */
final class StructTour extends Tour {
  private static final class Everything extends Struct {
    final int oneByte = addByte();
    final int twoBytes = addByte(2);
    final int oneChar = addChar();
    final int twoChars = addChar(2);
    final int oneShort = addShort();
    final int twoShorts = addShort(2);
    final int oneInt = addInt();
    final int twoInts = addInt(2);
    final int oneLong = addLong();
    final int twoLongs = addLong(2);
    final int oneFloat = addFloat();
    final int twoFloats = addFloat(2);
    final int oneDouble = addDouble();
    final int twoDoubles = addDouble(2);
    final int pair = setOffset(88).addStruct(MPI.int2);
    final int pairs = addStruct(MPI.shortInt, 2);
    final int number = addData(INT);
    final int numbers = addData(INT, 2);

    Everything() throws MPIException {}

    @Override
    protected Fields newData() {
      return new Fields();
    }

    final class Fields extends Struct.Data {
      void fill(int value) throws MPIException {
        putByte(oneByte, (byte) value);
        putByte(twoBytes, 1, (byte) (value + 1));
        putChar(oneChar, (char) value);
        putChar(twoChars, 1, (char) (value + 1));
        putShort(oneShort, (short) value);
        putShort(twoShorts, 1, (short) (value + 1));
        putInt(oneInt, value);
        putInt(twoInts, 1, value + 1);
        putLong(oneLong, value);
        putLong(twoLongs, 1, value + 1);
        putFloat(oneFloat, value);
        putFloat(twoFloats, 1, value + 1);
        putDouble(oneDouble, value);
        putDouble(twoDoubles, 1, value + 1);
        Int2.Data one = getData(MPI.int2, pair);
        one.putIndex(value);
        ShortInt.Data second = getData(MPI.shortInt, pairs, 1);
        second.putIndex(value);
        getBuffer(INT, number).putInt(value);
        getBuffer(INT, numbers, 1).putInt(value);
      }

      void verify(int value) {
        check(
            getByte(oneByte) == value
                && getByte(twoBytes) == 0
                && getByte(twoBytes, 1) == value + 1);
        check(
            getChar(oneChar) == value
                && getChar(twoChars) == 0
                && getChar(twoChars, 1) == value + 1);
        check(
            getShort(oneShort) == value
                && getShort(twoShorts) == 0
                && getShort(twoShorts, 1) == value + 1);
        check(getInt(oneInt) == value && getInt(twoInts) == 0 && getInt(twoInts, 1) == value + 1);
        check(
            getLong(oneLong) == value
                && getLong(twoLongs) == 0
                && getLong(twoLongs, 1) == value + 1);
        check(
            getFloat(oneFloat) == value
                && getFloat(twoFloats) == 0
                && getFloat(twoFloats, 1) == value + 1);
        check(
            getDouble(oneDouble) == value
                && getDouble(twoDoubles) == 0
                && getDouble(twoDoubles, 1) == value + 1);
        ByteBuffer bytes = getBuffer();
        same(table(4, at -> bytes.getInt(new int[] {92, 108, 112, 120}[at])), table(4, _ -> value));
      }
    }
  }

  StructTour() throws MPIException {}

  @Override
  void run() throws MPIException {
    Everything layout = new Everything();
    same(
        List.of(layout.oneChar, layout.oneInt, layout.twoDoubles, layout.pair),
        List.of(3, 15, 71, 88));
    same(List.of(layout.getExtent(), layout.getType().getSize()), List.of(128, 119));
    byte[] data = new byte[256];
    layout.<Everything.Fields>getData(data).fill(rank + 1);
    layout.<Everything.Fields>getData(data, 1).fill(rank + 20);
    ByteBuffer got = MPI.newByteBuffer(256);
    world.sendRecv(data, 2, layout.getType(), right, 0, got, 2, layout.getType(), left, 0);
    layout.<Everything.Fields>getData(got).verify(left + 1);
    layout.<Everything.Fields>getData(got, 1).verify(left + 20);
    throwsA(IllegalStateException.class, layout::addInt);
    throwsA(IllegalArgumentException.class, () -> new Everything().setOffset(3));
  }
}
