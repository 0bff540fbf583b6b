package tour;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.function.IntBinaryOperator;
import mpi.Datatype;
import mpi.MPI;
import mpi.Op;
import mpi.User_function;

/** Every collective, on primitives and on objects. */
final class CollectiveTour extends Checks {
  private static final int[] COUNTS = {1, 2, 1, 2};
  private static final int[] PLACES = {7, 4, 3, 0};

  private Datatype type = MPI.INT;

  /** Combines ints, or Integers, at the even or at all places. */
  private static Op function(boolean commutes, IntBinaryOperator operator) {
    return new Op(
        new User_function() {
          @Override
          public void Call(Object in, int inAt, Object inOut, int outAt, int count, Datatype type) {
            int stride = type.Extent() > type.Size() ? 2 : 1;
            for (int item = 0; item < count; item++) {
              for (int at = item * type.Extent(); at < (item + 1) * type.Extent(); at += stride) {
                int value =
                    operator.applyAsInt(
                        (int) Array.get(in, inAt + at), (int) Array.get(inOut, outAt + at));
                Array.set(inOut, outAt + at, value);
              }
            }
          }
        },
        commutes);
  }

  void run() {
    for (Datatype each : new Datatype[] {MPI.INT, MPI.OBJECT}) {
      type = each;
      movement(0);
      if (beyondOriginal) {
        movement(1);
        oneArray();
        columns();
        functions();
      }
    }
    type = MPI.INT;
    reductions();
    locations();
  }

  private Object of(int... values) {
    return type.equals(MPI.INT) ? values.clone() : Arrays.stream(values).boxed().toArray();
  }

  private Object zeros(int length) {
    return of(new int[length]);
  }

  /** Both buffers begin at that offset. */
  private void movement(int at) {
    Object room = of(rank, rank, rank);
    world.Bcast(room, 1, 1, type, 2);
    expect(ints(rank, 2, rank), room);

    fills(
        at,
        rank == 3 ? ints(1, 2, 11, 12, 21, 22, 31, 32) : ints(),
        (mine, into) -> world.Gather(mine, at, 2, type, into, at, 2, type, 3));
    fills(
        at,
        ints(1, 2, 11, 12, 21, 22, 31, 32),
        (mine, into) -> world.Allgather(mine, at, 2, type, into, at, 2, type));
    int count = COUNTS[rank];
    fills(
        at,
        rank == 0 ? ints(31, 32, 0, 21, 11, 12, 0, 1) : ints(),
        (mine, into) -> world.Gatherv(mine, at, count, type, into, at, COUNTS, PLACES, type, 0));
    fills(
        at,
        ints(31, 32, 0, 21, 11, 12, 0, 1),
        (mine, into) -> world.Allgatherv(mine, at, count, type, into, at, COUNTS, PLACES, type));
    fills(
        at,
        ints(11 + 2 * rank, 12 + 2 * rank),
        (mine, into) -> world.Scatter(mine, at, 2, type, into, at, 2, type, 1));
    fills(
        at,
        counting(11 + PLACES[rank], count),
        (mine, into) -> world.Scatterv(mine, at, COUNTS, PLACES, type, into, at, count, type, 1));
    fills(
        at,
        ints(1 + rank, 11 + rank, 21 + rank, 31 + rank),
        (mine, into) -> world.Alltoall(mine, at, 1, type, into, at, 1, type));
    int[] ones = {1, 1, 1, 1};
    int[] places = {0, 2, 4, 6};
    int first = 1 + 2 * rank;
    fills(
        at,
        ints(first, 0, 10 + first, 0, 20 + first, 0, 30 + first),
        (mine, into) ->
            world.Alltoallv(mine, at, ones, places, type, into, at, ones, places, type));
  }

  /** The call must put these values at the offset, and change nothing else. */
  private void fills(int at, int[] values, BiConsumer<Object, Object> call) {
    Object room = zeros(10);
    call.accept(of(counting(10 * rank + 1 - at, 9)), room);
    int[] expected = new int[10];
    System.arraycopy(values, 0, expected, at, values.length);
    // The original uses a buffer that does not matter as scratch space.
    expect(beyondOriginal || values.length > 0 ? expected : room, room);
  }

  private void oneArray() {
    Object both = of(counting(10 * rank, 8));
    world.Scatter(both, 0, 2, type, both, 0, 2, type, 1);
    world.Gather(both, 0, 2, type, rank == 2 ? both : null, 0, 2, rank == 2 ? type : null, 2);
    expect(rank == 2 ? counting(10, 8) : both, both);
    both = of(rank, rank, rank, rank);
    world.Allgather(both, rank, 1, type, both, 0, 1, type);
    world.Alltoall(both, 0, 1, type, both, 0, 1, type);
    expect(ints(rank, rank, rank, rank), both);
    int[] ones = {1, 1, 1, 1};
    int[] reversed = {3, 2, 1, 0};
    world.Allgatherv(both, 0, 1, type, both, 0, ones, reversed, type);
    world.Alltoallv(both, 0, ones, counting(0, 4), type, both, 0, ones, reversed, type);
    expect(ints(3 - rank, 3 - rank, 3 - rank, 3 - rank), both);
    world.Gatherv(both, 0, 1, type, both, 0, rank == 1 ? ones : null, reversed, type, 1);
    expect(rank == 1 ? "0 1 2 3" : both, both);
    world.Scatterv(rank == 1 ? both : null, 0, ones, reversed, type, both, 0, 1, type, 1);
    expect(3 - rank, Array.get(both, 0));
    world.Bcast(null, 0, 0, type, 0);
  }

  private void columns() {
    Datatype column =
        Datatype.Struct(
            ints(1, 1), ints(0, 1), new Datatype[] {Datatype.Vector(2, 1, 4, type), MPI.UB});
    Object two = zeros(2);
    world.Scatter(of(counting(0, 8)), 0, 1, column, two, 0, 2, type, 0);
    expect(ints(rank, rank + 4), two);
    Object matrix = zeros(8);
    world.Allgatherv(two, 0, 2, type, matrix, 0, ints(1, 1, 1, 1), ints(3, 2, 1, 0), column);
    expect("3 2 1 0 7 6 5 4", matrix);
  }

  private void functions() {
    Op digits = function(false, (a, b) -> Integer.parseInt(a + "" + b));
    Object mine = of(9, rank + 1, 9, 4 - rank, 1, 2);
    Object room = zeros(4);
    world.Allreduce(mine, 1, room, 1, 1, Datatype.Vector(2, 1, 2, type), digits);
    expect("0 1234 0 4321", room);
    room = zeros(1);
    world.Scan(mine, 1, room, 0, 1, type, digits);
    expect("1234".substring(0, rank + 1), room);
    world.Reduce(mine, 3, rank == 2 ? room : null, 0, 1, type, digits, 2);
    expect(rank == 2 ? "4321" : room, room);
    room = zeros(2);
    world.Reduce_scatter(mine, 1, room, 0, ints(1, 0, 2, 1), type, digits);
    expect(all("1234 0", "0 0", "9999 4321", "1111 0")[rank], room);
    world.Allreduce(mine, 0, mine, 1, 2, type, digits);
    expect("9 9999 1234", Array.get(mine, 0), Array.get(mine, 1), Array.get(mine, 2));

    // The function gets the whole count, however long.
    int length = 30_000;
    User_function measures =
        new User_function() {
          @Override
          public void Call(Object in, int inAt, Object inOut, int outAt, int count, Datatype type) {
            Array.set(inOut, outAt + count - 1, count);
          }
        };
    room = zeros(length);
    world.Allreduce(zeros(length), 0, room, 0, length, type, new Op(measures, true, 77));
    expect(ints(length, 77), Array.get(room, length - 1), new Op(measures, true, 77).opCode);
  }

  private void reductions() {
    Op[] ops = {
      MPI.MAX, MPI.MIN, MPI.SUM, MPI.PROD, MPI.BAND, MPI.BOR, MPI.BXOR, function(true, Integer::sum)
    };
    int[] results = new int[ops.length];
    for (int op = 0; op < ops.length; op++) {
      int[] room = {0};
      world.Allreduce(ints(rank + 4), 0, room, 0, 1, MPI.INT, ops[op]);
      results[op] = room[0];
    }
    expect("7 4 22 840 4 22 3", Arrays.copyOf(results, 5), results[7], MPI.SUM.opCode);
    if (beyondOriginal) {
      expect("7 0", results[5], results[6]);
    }
    ops[7].free();
    ops[7].finalize();
    for (Op op : new Op[] {MPI.LAND, MPI.LOR, MPI.LXOR}) {
      boolean[] room = new boolean[3];
      world.Allreduce(new boolean[] {true, rank < 2, rank < 1}, 0, room, 0, 3, MPI.BOOLEAN, op);
      expect(all(!op.equals(MPI.LXOR), op.equals(MPI.LOR), !op.equals(MPI.LAND)), room);
    }
    double[] both = {rank};
    world.Reduce(both, 0, both, 0, 1, MPI.DOUBLE, MPI.SUM, 1);
    expect(rank == 1 ? 6.0 : both, both);
    int[] room = new int[4];
    world.Scan(ints(rank + 1), 0, room, 0, 1, MPI.INT, MPI.PROD);
    expect(ints(1, 2, 6, 24)[rank], room[0]);
    world.Reduce_scatter(counting(rank, 4), 0, room, 0, ints(1, 1, 1, 1), MPI.INT, MPI.SUM);
    // The original is right on two ranks, but not on four.
    expect(beyondOriginal ? 6 + 4 * rank : room[0], room[0]);
  }

  private void locations() {
    Object[] pairs = {new short[4], new int[4], new long[4], new float[4], new double[4]};
    Datatype[] types = {MPI.SHORT2, MPI.INT2, MPI.LONG2, MPI.FLOAT2, MPI.DOUBLE2};
    for (int kind = 0; kind < pairs.length; kind++) {
      for (Op op : new Op[] {MPI.MAXLOC, MPI.MINLOC}) {
        int[] values = {rank / 2, rank, -rank, 10 + rank};
        for (int at = 0; at < values.length; at++) {
          Array.setShort(pairs[kind], at, (short) values[at]);
        }
        Object room = Array.newInstance(pairs[kind].getClass().getComponentType(), 4);
        world.Allreduce(pairs[kind], 0, room, 0, 2, types[kind], op);
        Arrays.setAll(values, at -> (int) Array.getDouble(room, at));
        expect(op.equals(MPI.MAXLOC) ? "1 2 0 10" : "0 0 -3 13", values);
      }
    }
  }
}
