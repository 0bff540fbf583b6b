package mpi;

import io.verbena.Graph;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A graph as the index and the edges that made it. Immutable: any thread may use it. */
public final class GraphParms {
  private final int[] index;
  private final int[] edges;

  GraphParms(Graph graph) {
    index = IntStream.range(0, graph.size()).map(rank -> graph.sources(rank).length).toArray();
    Arrays.parallelPrefix(index, Integer::sum);
    edges =
        IntStream.range(0, graph.size())
            .flatMap(rank -> Arrays.stream(graph.sources(rank)))
            .toArray();
  }

  public int getIndexCount() {
    return index.length;
  }

  public int getIndex(int i) {
    return index[i];
  }

  public int getEdgeCount() {
    return edges.length;
  }

  public int getEdge(int i) {
    return edges[i];
  }
}
