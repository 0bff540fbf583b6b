package mpi;

import io.verbena.DistributedGraph;
import io.verbena.Graph;
import io.verbena.MpiException;
import io.verbena.Topology;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A communicator with a graph or a distributed graph. Any thread may call, and buffers are lent, as
 * on {@link Comm}.
 */
public final class GraphComm extends Intracomm {
  private final boolean isWeighted;

  GraphComm(Errhandler handler, boolean isWeighted) {
    super(handler);
    this.isWeighted = isWeighted;
  }

  /** Entry r of the index is where the neighbours of rank r end among the edges. */
  static Graph graphOf(int[] index, int[] edges) {
    int[] ends = Refusal.all(index);
    int[] all = Refusal.all(edges);
    int[][] neighbours = new int[ends.length][];
    for (int rank = 0, start = 0; rank < ends.length; start = ends[rank++]) {
      if (ends[rank] < start || ends[rank] > all.length) {
        throw new Refusal(
            MPI.ERR_ARG,
            "entry %d of the index is %d, and not in %d to %d"
                .formatted(rank, ends[rank], start, all.length));
      }
      neighbours[rank] = Arrays.copyOfRange(all, start, ends[rank]);
    }
    return Graph.of(neighbours);
  }

  static List<DistributedGraph.Edge> edgesOf(
      int[] sources, int[] degrees, int[] destinations, int @Nullable [] weights) {
    int[] counts = Refusal.first(Refusal.all(sources).length, degrees, "degrees");
    if (Arrays.stream(counts).anyMatch(count -> count < 0)) {
      throw new Refusal(MPI.ERR_ARG, "a degree is negative: " + Arrays.toString(counts));
    }
    int[] ends = Refusal.first(Arrays.stream(counts).sum(), destinations, "destinations");
    int[] given = weights == null ? null : Refusal.first(ends.length, weights, "weights");
    List<DistributedGraph.Edge> edges = new ArrayList<>();
    for (int source = 0; source < counts.length; source++) {
      for (int left = counts[source]; left > 0; left--) {
        int edge = edges.size();
        edges.add(
            new DistributedGraph.Edge(
                sources[source], ends[edge], given == null ? 1 : given[edge]));
      }
    }
    return edges;
  }

  private <T extends Topology> T topology(Class<T> kind) {
    Topology topology = open().topology();
    if (!kind.isInstance(topology)) {
      throw new Refusal(
          MPI.ERR_TOPOLOGY,
          "it needs a " + kind.getSimpleName() + ", but the communicator has " + topology);
    }
    return kind.cast(topology);
  }

  @Override
  GraphComm blank() {
    return new GraphComm(errors.handler, isWeighted);
  }

  @Override
  public GraphComm dup() throws MPIException {
    return (GraphComm) super.dup();
  }

  @Override
  public GraphComm dupWithInfo(Info info) throws MPIException {
    return (GraphComm) super.dupWithInfo(info);
  }

  @Override
  public GraphComm iDup() throws MPIException {
    return (GraphComm) super.iDup();
  }

  @Override
  public GraphComm clone() {
    return (GraphComm) super.clone();
  }

  public GraphParms getDims() throws MPIException {
    try {
      return new GraphParms(topology(Graph.class));
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public int[] getNeighbors(int rank) throws MPIException {
    try {
      return topology(Graph.class).sources(rank);
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  public DistGraphNeighbors getDistGraphNeighbors() throws MPIException {
    try {
      return new DistGraphNeighbors(topology(DistributedGraph.class), open().rank(), isWeighted);
    } catch (MpiException e) {
      throw raise(e);
    }
  }

  /** This rank's place in such a graph, or {@link MPI#UNDEFINED}. */
  public int map(int[] index, int[] edges) throws MPIException {
    try {
      return placeAmong(graphOf(index, edges).size(), MPI.ERR_ARG);
    } catch (MpiException e) {
      throw raise(e);
    }
  }
}
