package tour;

import java.util.Arrays;
import mpi.Datatype;
import mpi.Indexed;
import mpi.MPI;
import mpi.Status;
import mpi.Struct;
import mpi.Vector;

/** Derived datatypes, over primitives and over objects. */
final class TypeTour extends Checks {
  void run() {
    for (Datatype base : new Datatype[] {MPI.INT, MPI.OBJECT}) {
      Datatype two = Datatype.Contiguous(2, base);
      picks(two, "2 2 0 2", "10 11 12 13");
      picks(Datatype.Vector(2, 2, 3, base), "4 5 0 5", "10 11 13 14 15 16 18 19");
      picks(Datatype.Vector(2, 1, 2, two), "4 6 0 6", "10 11 14 15 16 17 20 21");
      picks(Datatype.Hvector(2, 1, 3, two), "4 5 0 5", "10 11 13 14 15 16 18 19");
      picks(new Vector(2, 1, -4, base, false), "2 5 -4 1", "10 6 15 11");
      picks(
          Datatype.Indexed(ints(1, 1), ints(2, 0, 77), two), "4 6 0 6", "14 15 10 11 20 21 16 17");
      picks(Datatype.Hindexed(ints(1, 1), ints(3, 1), two), "4 4 1 5", "13 14 11 12 17 18 15 16");
      picks(new Indexed(ints(1, 0), ints(3, 1), base, false), "1 1 3 4", "13 14");
      Datatype column =
          Datatype.Struct(ints(1, 1), ints(0, 1), types(Datatype.Vector(2, 1, 4, base), MPI.UB));
      if (beyondOriginal) {
        picks(new Struct(ints(1, 1), ints(0, 4), types(two, base)), "3 5 0 5", "10 11 14 15 16 19");
        picks(column, "2 1 0 1", "10 14 11 15");
        markers(base, column);
      }
    }
    Datatype vector = Datatype.Vector(3, 2, 4, MPI.SHORT);
    expect(
        "3 3 12 8 12",
        vector.baseType,
        vector.getType(),
        vector.getByteSize(),
        MPI.INT2.getByteSize(),
        MPI.OBJECT.baseType);
    expect("0 0 2 2", MPI.LB.Size(), MPI.UB.Extent(), MPI.DOUBLE2.Extent(), MPI.LONG2.Size());
    vector.free();
    vector.finalize();
    expect(6, vector.Size());

    Status odd =
        world.Sendrecv(new int[5], 0, 5, MPI.INT, right, 0, new int[6], 0, 3, MPI.INT2, left, 0);
    expect(ints(MPI.UNDEFINED, 5), odd.Get_count(MPI.INT2), odd.Get_elements(MPI.INT2));
  }

  private static Datatype[] types(Datatype... types) {
    return types;
  }

  private void markers(Datatype base, Datatype column) {
    Datatype both = Datatype.Struct(ints(1, 1, 1), ints(-3, 0, 6), types(MPI.LB, base, MPI.UB));
    picks(both, "1 9 -3 6", "10 19");
    picks(Datatype.Contiguous(2, both), "2 18 -3 15", "10 19 28 37");
    // Only the upper bound is marked, so the lower one follows the data.
    picks(
        Datatype.Struct(ints(1, 1), ints(0, -2), types(column, base)),
        "3 3 -2 1",
        "10 14 8 13 17 11");
    Datatype frame = Datatype.Struct(ints(1, 1), ints(-1, 4), types(MPI.LB, MPI.UB));
    picks(Datatype.Struct(ints(1, 1), ints(0, 2), types(frame, base)), "1 5 -1 4", "12 17");
    picks(Datatype.Contiguous(0, both), "0 0 0 0", "");
  }

  /**
   * Sends two items from offset 10 as plain elements, and receives those back into their places.
   */
  private void picks(Datatype type, String bounds, String picked) {
    type.Commit();
    expect(bounds, type.Size(), type.Extent(), type.Lb(), type.Ub());
    boolean isObject = type.baseType == MPI.OBJECT.baseType;
    Datatype base = isObject ? MPI.OBJECT : MPI.INT;
    int elements = 2 * type.Size();
    Object all = isObject ? Arrays.stream(counting(0, 40)).boxed().toArray() : counting(0, 40);
    Object flat = isObject ? new Object[elements] : new int[elements];
    world.Sendrecv(all, 10, 2, type, right, 0, flat, 0, elements, base, left, 0);
    // The original packs the elements of a vector in an order of its own.
    expect(beyondOriginal ? picked : flat, flat);

    Object spread = isObject ? new Object[40] : new int[40];
    Status status = world.Sendrecv(flat, 0, elements, base, right, 0, spread, 10, 2, type, left, 0);
    Object[] expected = new Object[40];
    Arrays.setAll(
        expected,
        index -> (" " + picked + " ").contains(" " + index + " ") ? index : isObject ? "null" : 0);
    expect(Math.min(2, elements), status.Get_count(type));
    // The original puts the first block of objects into every block.
    expect(beyondOriginal || !isObject ? expected : spread, spread);
  }
}
