package mpi;

import static java.util.Objects.requireNonNull;

import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.Graph;
import io.verbena.MpiException;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A communicator whose ranks form a graph. Any thread may call, and arrays are lent, as on {@link
 * Comm}.
 */
public class Graphcomm extends Intracomm {
  private final Graph graph;

  Graphcomm(Communicator communicator) {
    super(communicator);
    graph = (Graph) requireNonNull(communicator.topology());
  }

  static Graph graphOf(int[] index, int[] edges) {
    int[][] neighbours = new int[Errors.required(index, "index").length][];
    for (int node = 0, start = 0; node < index.length; start = index[node++]) {
      if (index[node] < start || index[node] > Errors.required(edges, "edges").length) {
        throw new MpiException(
            ErrorKind.TOPOLOGY,
            "index[%d] is %d, but must be from %d to %d"
                .formatted(node, index[node], start, edges.length));
      }
      neighbours[node] = Arrays.copyOfRange(edges, start, index[node]);
    }
    return Graph.of(neighbours);
  }

  @Override
  Comm alike(Communicator duplicate) {
    return new Graphcomm(duplicate);
  }

  @Override
  public int Topo_test() throws MPIException {
    return MPI.GRAPH;
  }

  public GraphParms Get() throws MPIException {
    GraphParms parms = new GraphParms();
    parms.index =
        IntStream.range(0, graph.size()).map(node -> graph.sources(node).length).toArray();
    Arrays.parallelPrefix(parms.index, Integer::sum);
    parms.edges =
        IntStream.range(0, graph.size())
            .flatMap(node -> IntStream.of(graph.sources(node)))
            .toArray();
    return parms;
  }

  public int[] Neighbours(int rank) throws MPIException {
    return Errors.call("Neighbours", () -> graph.sources(rank));
  }

  /** This rank's place in such a graph, or {@link MPI#UNDEFINED}. */
  public int Map(int[] index, int[] edges) throws MPIException {
    return Errors.call("Map", () -> placeAmong(graphOf(index, edges).size()));
  }
}
