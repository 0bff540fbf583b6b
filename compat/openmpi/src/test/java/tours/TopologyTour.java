package tours;

import static mpi.MPI.INT;
import static tours.CommunicatorTour.areDuplicates;

import java.nio.IntBuffer;
import java.util.List;
import mpi.CartComm;
import mpi.CartParms;
import mpi.DistGraphNeighbors;
import mpi.GraphComm;
import mpi.GraphParms;
import mpi.MPI;
import mpi.MPIException;

/** Grids and graphs. */
final class TopologyTour extends Tour {
  TopologyTour() throws MPIException {}

  @Override
  void run() throws MPIException {
    grid();
    graph();
    distributedGraph();
  }

  private void grid() throws MPIException {
    int[] chosen = {0, 3, 0};
    CartComm.createDims(24, chosen);
    same(chosen, new int[] {4, 3, 2});
    fails(MPI.ERR_DIMS, () -> CartComm.createDims(7, new int[] {2, 0}));
    boolean[] periods = {false, true};
    CartComm grid = world.createCart(new int[] {1, size}, periods, true);
    CartParms parms = grid.getTopo();
    same(
        List.of(
            grid.getTopology(),
            parms.getDimCount(),
            parms.getDim(1),
            parms.getPeriod(1),
            parms.getCoord(1)),
        List.of(MPI.CART, 2, size, true, rank));
    same(grid.getCoords(right), new int[] {0, right});
    same(grid.getRank(new int[] {0, -1}), size - 1);
    same(
        List.of(
            grid.shift(1, 1).getRankSource(),
            grid.shift(1, 1).getRankDest(),
            grid.shift(0, 1).getRankDest()),
        List.of(left, right, MPI.PROC_NULL));
    same(grid.sub(periods).getSize(), size);
    same(grid.sub(new boolean[2]).getTopo().getDimCount(), 0);
    same(grid.map(new int[] {1}, periods), rank == 0 ? 0 : MPI.UNDEFINED);
    same(world.createCart(new int[] {1}, periods, false).isNull(), rank != 0);
    IntBuffer around = blank(4);
    grid.neighborAllGather(ints(rank), 1, INT, around, 1, INT);
    holds(around, -1, -1, left, right);
    areDuplicates(grid, grid.dup(), grid.iDup(), grid.clone(), grid.dupWithInfo(null));
    fails(MPI.ERR_ARG, () -> world.createCart(new int[] {size + 1}, periods, false));
    fails(MPI.ERR_ARG, () -> grid.getRank(new int[] {1, 0}));
    fails(MPI.ERR_DIMS, () -> grid.shift(2, 1));
    fails(MPI.ERR_TOPOLOGY, () -> world.neighborAllGather(around, 1, INT, blank(4), 1, INT));
  }

  private void graph() throws MPIException {
    int[] edges = table(2 * size, at -> (at / 2 + (at % 2 == 0 ? size - 1 : 1)) % size);
    GraphComm ring = world.createGraph(table(size, at -> 2 * at + 2), edges, false);
    same(ring.getNeighbors(rank), new int[] {left, right});
    GraphParms parms = ring.getDims();
    same(table(parms.getEdgeCount(), parms::getEdge), edges);
    same(table(parms.getIndexCount(), parms::getIndex), table(size, at -> 2 * at + 2));
    same(ring.getTopology(), MPI.GRAPH);
    same(ring.map(new int[] {0}, new int[0]), rank == 0 ? 0 : MPI.UNDEFINED);
    areDuplicates(ring, ring.dup(), ring.iDup(), ring.clone(), ring.dupWithInfo(null));
    fails(MPI.ERR_TOPOLOGY, ring::getDistGraphNeighbors);
  }

  private void isRing(GraphComm ring, boolean isWeighted) throws MPIException {
    DistGraphNeighbors edges = ring.dup().getDistGraphNeighbors();
    same(
        List.of(
            ring.getTopology(),
            edges.getInDegree(),
            edges.getSource(0),
            edges.getOutDegree(),
            edges.getDestination(0),
            edges.isWeighted()),
        List.of(MPI.DIST_GRAPH, 1, left, 1, right, isWeighted));
    if (isWeighted) {
      same(List.of(edges.getSourceWeight(0), edges.getDestinationWeight(0)), List.of(left, rank));
    }
  }

  private void distributedGraph() throws MPIException {
    int[] own = {rank};
    int[] before = {left};
    int[] after = {right};
    isRing(world.createDistGraph(own, new int[] {1}, after, null, false), false);
    isRing(world.createDistGraph(own, new int[] {1}, after, own, null, false), true);
    isRing(world.createDistGraphAdjacent(before, before, after, own, null, false), true);
    same(
        world.createDistGraph(null, null, null, null, false).getDistGraphNeighbors().getInDegree(),
        0);
  }
}
