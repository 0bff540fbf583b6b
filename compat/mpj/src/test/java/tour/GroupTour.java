package tour;

import mpi.CartParms;
import mpi.Cartcomm;
import mpi.Comm;
import mpi.GraphParms;
import mpi.Graphcomm;
import mpi.Group;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.ShiftParms;

/** Groups, communicators and topologies. */
final class GroupTour extends Checks {
  private final Group all = world.Group();

  void run() {
    groups();
    communicators();
    twoGroups();
    grid();
    graph();
  }

  private int[] members(Group group) {
    return Group.Translate_ranks(group, counting(0, group.Size()), all);
  }

  private void groups() {
    Group some = all.Incl(ints(3, 1));
    Group others = all.Excl(ints(0, 3));
    expect("3 1 | 1 2", members(some), "|", members(others));
    expect(ints(-1, 1, -1, 0)[rank], some.Rank());
    expect("-1 1 -1 0", Group.Translate_ranks(all, counting(0, 4), some));
    expect(
        "3 1 2 | 1 | 3",
        members(Group.Union(some, others)),
        "|",
        members(Group.Intersection(some, others)),
        "|",
        members(Group.Difference(some, others)));
    expect(
        "0 2 | 0 3",
        members(all.Range_incl(new int[][] {{0, 3, 2}})),
        "|",
        members(all.Range_excl(new int[][] {{1, 2, 1}})));
    expect(
        ints(MPI.IDENT, MPI.SIMILAR, MPI.UNEQUAL),
        Group.Compare(all, world.group),
        Group.Compare(some, all.Incl(ints(1, 3))),
        Group.Compare(some, all));
    expect("0 3", MPI.GROUP_EMPTY.Size(), Group.EMPTY);
    some.free();
    some.finalize();
    expect(2, some.Size());
    if (beyondOriginal) {
      expect("3 1 0", members(all.Range_incl(new int[][] {{3, 0, -2}, {0, 0, 1}})));
      expect(
          ints(rank, MPI.IDENT),
          Group.Union(MPI.GROUP_EMPTY, all).Rank(),
          Group.Compare(all.Incl(ints()), MPI.GROUP_EMPTY));
    }
  }

  private static int sum(Intracomm comm, int value) {
    int[] sum = {0};
    comm.Allreduce(ints(value), 0, sum, 0, 1, MPI.INT, MPI.SUM);
    return sum[0];
  }

  private void communicators() {
    Intracomm half = world.Split(rank % 2, -rank);
    expect(ints(2, 1 - rank / 2, 2 + 2 * (rank % 2)), half.Size(), half.Rank(), sum(half, rank));
    Intracomm copy = (Intracomm) world.clone();
    expect(
        ints(MPI.IDENT, MPI.CONGRUENT, MPI.UNEQUAL),
        Comm.Compare(world, world),
        Intracomm.Compare(world, copy),
        Comm.Compare(world, half));
    copy.Free();
    expect(
        all(rank, "false -1 1 0"),
        copy.Rank(),
        world.Test_inter(),
        world.Topo_test(),
        MPI.COMM_SELF.Size(),
        MPI.COMM_SELF.Rank());
    expect(rank == 0 ? 1 : 3, world.Split(rank == 0 ? 0 : MPI.UNDEFINED, rank).Size());
    Intracomm most = world.Create(all.Excl(ints(0)));
    expect(ints(rank - 1, 3), most.Rank(), most.Size());
    expect(6, rank == 0 ? 6 : sum(most, rank));
    most.Free();
    if (beyondOriginal) {
      world.Attr_delete(99);
      expect(
          all(Integer.MAX_VALUE, MPI.PROC_NULL, MPI.ANY_SOURCE, null),
          world.Attr_get(MPI.TAG_UB),
          world.Attr_get(MPI.HOST),
          world.Attr_get(MPI.IO),
          world.Attr_get(99));
    }
  }

  private void twoGroups() {
    Intercomm both = world.Create_intercomm(world.Split(rank / 2, rank), 0, rank < 2 ? 2 : 0, 5);
    expect(
        all(true, 2, rank < 2 ? "2 3" : "0 1"),
        both.Test_inter(),
        both.Remote_size(),
        members(both.Remote_group()));
    if (beyondOriginal) {
      Object[] mine = {rank};
      ((Intercomm) both.clone()).Sendrecv_replace(mine, 0, 1, MPI.OBJECT, rank % 2, 0, rank % 2, 0);
      expect(ints(rank ^ 2, rank ^ 2), mine, both.Merge(rank < 2).Rank());
    }
  }

  private void grid() {
    int[] dims = {0, 2, 0};
    Cartcomm.Dims_create(12, dims);
    expect("3 2 2", dims);
    Cartcomm grid = world.Create_cart(ints(2, 2), new boolean[] {false, true}, false);
    CartParms parms = grid.Get();
    expect(
        all(MPI.CART, "2 2 false true", rank / 2, rank % 2),
        grid.Topo_test(),
        parms.dims,
        parms.periods,
        parms.coords);
    expect("1 0 3", grid.Coords(2), grid.Rank(ints(1, 1)));
    ShiftParms down = grid.Shift(0, 1);
    expect(rank < 2 ? ints(-1, rank + 2) : ints(rank - 2, -1), down.rank_source, down.rank_dest);
    expect(rank ^ 1, grid.Shift(1, 1).rank_dest);
    Cartcomm row = grid.Sub(new boolean[] {false, true});
    expect(ints(2, rank % 2, rank < 2 ? 1 : 5), row.Size(), row.Rank(), sum(row, rank));
    expect(rank == 3, world.Create_cart(ints(3), new boolean[1], false) == null);
    if (beyondOriginal) {
      expect(
          all(rank < 2 ? rank : MPI.UNDEFINED, "2 2"),
          grid.Map(ints(2), new boolean[1]),
          ((Cartcomm) grid.clone()).Get().dims);
      expect(MPI.PROC_NULL, rank < 2 ? down.rank_source : down.rank_dest);
    }
  }

  private void graph() {
    Graphcomm graph = world.Create_graph(ints(2, 3, 4, 6), ints(1, 3, 0, 3, 0, 2), false);
    GraphParms parms = graph.Get();
    expect(
        all(MPI.GRAPH, "2 3 4 6 1 3 0 3 0 2 0 2"),
        graph.Topo_test(),
        parms.index,
        parms.edges,
        graph.Neighbours(3));
    if (beyondOriginal) {
      expect(
          all(rank < 2 ? rank : MPI.UNDEFINED, 0),
          graph.Map(ints(1, 2), ints(1, 0)),
          ((Graphcomm) graph.clone()).Neighbours(1));
      expect(0, new GraphParms().edges.length);
    }
  }
}
