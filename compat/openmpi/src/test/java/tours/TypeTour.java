package tours;

import static mpi.MPI.INT;

import java.nio.IntBuffer;
import java.util.List;
import mpi.Count;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Status;

/** Derived datatypes, packing, and counts. */
final class TypeTour extends Tour {
  TypeTour() throws MPIException {}

  @Override
  void run() throws MPIException {
    layouts();
    handles();
    packing();
    counts();
  }

  /** Two items of the type pick those indices, and have size, bound, extent and the true two. */
  private void picks(Datatype type, int[] indices, int... measures) throws MPIException {
    same(
        new int[] {
          type.getSize(), type.getLb(), type.getExtent(), type.getTrueLb(), type.getTrueExtent()
        },
        measures);
    IntBuffer got = blank(indices.length);
    from(
        world.sendRecv(
            table(30, at -> at), 2, committed(type), right, 0, got, indices.length, INT, left, 0),
        left,
        0,
        indices.length);
    holds(got, indices);
  }

  private void layouts() throws MPIException {
    int[] lengths = {1, 2};
    int[] picked = {4, 1, 2, 8, 5, 6};
    picks(Datatype.createContiguous(2, INT), new int[] {0, 1, 2, 3}, 2, 0, 2, 0, 2);
    picks(
        Datatype.createVector(3, 2, 4, INT),
        new int[] {0, 1, 4, 5, 8, 9, 10, 11, 14, 15, 18, 19},
        6,
        0,
        10,
        0,
        10);
    picks(Datatype.createHVector(2, 1, 12, INT), new int[] {0, 3, 4, 7}, 2, 0, 4, 0, 4);
    picks(Datatype.createIndexed(lengths, new int[] {4, 1, 99}, INT), picked, 3, 1, 4, 1, 4);
    picks(Datatype.createHIndexed(lengths, new int[] {16, 4}, INT), picked, 3, 1, 4, 1, 4);
    picks(
        Datatype.createStruct(lengths, new int[] {16, 4}, new Datatype[] {INT, INT}),
        picked,
        12,
        4,
        16,
        4,
        16);
    picks(Datatype.createResized(INT, -4, 12), new int[] {0, 3}, 1, -1, 3, 0, 1);
    picks(Datatype.createVector(0, 1, 1, INT), new int[0], 0, 0, 0, 0, 0);
    picks(MPI.INT2, new int[] {0, 1, 2, 3}, 8, 0, 8, 0, 8);
    same(
        List.of(
            MPI.DOUBLE_INT.getSize(), MPI.DOUBLE_INT.getExtent(), MPI.DOUBLE_COMPLEX.getExtent()),
        List.of(12, 16, 2));
  }

  private void handles() throws MPIException {
    int key = Datatype.createKeyval();
    Datatype pair = Datatype.createContiguous(2, INT);
    check(
        fails(MPI.ERR_TYPE, () -> world.send(new int[2], 1, pair, 0, 0)).contains("not committed"));
    pair.commit();
    pair.setName("pair");
    pair.setAttr(key, "kept");
    Datatype copy = pair.dup();
    same(
        List.of(pair.getName(), copy.getName(), copy.getAttr(key), MPI.DOUBLE.getName()),
        List.of("pair", "", "kept", "MPI_DOUBLE"));
    pair.deleteAttr(key);
    check(pair.getAttr(key) == null && pair.clone().getSize() == 2);
    Datatype.freeKeyval(key);
    fails(MPI.ERR_KEYVAL, () -> copy.getAttr(key));

    IntBuffer got = blank(2);
    Request receive = world.iRecv(got, 1, pair, left, 1);
    pair.free();
    world.send(ints(4, 5), 1, copy, right, 1);
    receive.waitFor();
    holds(got, 4, 5);
    check(pair.isNull() && MPI.DATATYPE_NULL.isNull() && !copy.isNull());
    fails(MPI.ERR_TYPE, pair::free);
    fails(MPI.ERR_TYPE, INT::free);
    fails(MPI.ERR_COUNT, () -> Datatype.createContiguous(-1, INT));
    fails(MPI.ERR_ARG, () -> Datatype.createVector(1, -1, 1, INT));
  }

  private void packing() throws MPIException {
    byte[] packed = new byte[world.packSize(2, INT) + world.packSize(1, MPI.DOUBLE)];
    int middle = world.pack(ints(rank, 3), 2, INT, packed, 0);
    same(world.pack(new double[] {2.5}, 1, MPI.DOUBLE, packed, middle), 16);
    world.sendRecvReplace(packed, packed.length, MPI.PACKED, right, 2, left, 2);
    IntBuffer ints = blank(2);
    double[] real = new double[1];
    same(world.unpack(packed, world.unpack(packed, 0, ints, 2, INT), real, 1, MPI.DOUBLE), 16);
    holds(ints, left, 3);
    same(real[0], 2.5);
    fails(MPI.ERR_TRUNCATE, () -> world.pack(new int[5], 5, INT, packed, 0));
  }

  private void counts() throws MPIException {
    Datatype pair = committed(Datatype.createContiguous(2, INT));
    Status status = world.sendRecv(new int[3], 3, INT, right, 3, new int[4], 2, pair, left, 3);
    same(List.of(status.getCount(pair), status.getElements(pair)), List.of(MPI.UNDEFINED, 3));
    status.setElements(MPI.DOUBLE_INT, 3);
    same(List.of(status.getCount(MPI.BYTE), status.getElements(MPI.DOUBLE_INT)), List.of(20, 3));
    status.setElements(MPI.FLOAT_COMPLEX, 2);
    same(List.of(status.getCount(MPI.BYTE), status.getElements(MPI.FLOAT_COMPLEX)), List.of(16, 2));
    Count huge = new Count(1);
    huge.setCount(1L << 40);
    status.setElementsX(INT, huge);
    check(status.getElementsX(INT).equals(huge) && status.getElements(INT) == MPI.UNDEFINED);
    check(
        huge.getCount() == 1L << 40
            && huge.compareTo(new Count(5)) > 0
            && huge.hashCode() == new Count(1L << 40).hashCode());
    status.setCancelled(true);
    check(status.isCancelled());
  }
}
