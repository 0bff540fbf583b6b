package io.verbena;

import org.jspecify.annotations.Nullable;

/**
 * The blocking collectives of a {@link Communicator}. All its ranks start them in one order, from
 * any thread. A buffer that a rank has no use for is ignored, and may be null.
 *
 * <p>Where a span holds a block for each rank, its items divide evenly among them. A call is in
 * place if it gets the very same object as data and as result; otherwise the two must not overlap.
 *
 * <p>Between two groups, data goes from each to the other. The root passes {@link
 * Communicator#ROOT}, the rest of its group {@link Communicator#NULL_RANK}, and the other group the
 * root's rank. There is no call in place, and no scan.
 *
 * <p>A call owns its buffers until it returns.
 */
public interface Collectives {
  /** Returns when every rank has called it. */
  void barrier();

  /** Gives every rank what the root has. */
  void broadcast(@Nullable Span buffer, int root);

  /** Gives the root every rank's data. In place, the root passes its whole buffer twice. */
  void gather(@Nullable Span data, @Nullable Span result, int root);

  /** In place, the root's data is null, or the span that holds all blocks. */
  void gatherv(@Nullable Span data, @Nullable Blocks result, int root);

  /** Gives each rank its block of the root's. In place, the root passes its whole buffer twice. */
  void scatter(@Nullable Span data, @Nullable Span result, int root);

  /** In place, the root's result is null, or the span that holds all blocks. */
  void scatterv(@Nullable Blocks data, @Nullable Span result, int root);

  /** Gives every rank every rank's data. */
  void allGather(Span data, Span result);

  /** In place: each rank's own block is filled already. */
  default void allGather(Span buffer) {
    allGather(buffer, buffer);
  }

  /** The same for blocks that differ in length. With no data, it is in place. */
  void allGatherv(@Nullable Span data, Blocks result);

  /** In place. */
  default void allGatherv(Blocks buffer) {
    allGatherv(null, buffer);
  }

  /** Block j of rank i becomes block i of rank j. */
  void allToAll(Span data, Span result);

  /** In place. */
  default void allToAll(Span buffer) {
    allToAll(buffer, buffer);
  }

  /** With {@link Blocks#of(java.util.List)}, this is also MPI's alltoallw. */
  void allToAllv(Blocks data, Blocks result);

  /** In place. */
  default void allToAllv(Blocks buffer) {
    allToAllv(buffer, buffer);
  }

  /** Combines all ranks' data, item by item, at the root. */
  void reduce(@Nullable Span data, @Nullable Span result, Reduction op, int root);

  /** In place. Only the root's buffer changes. */
  default void reduce(Span buffer, Reduction op, int root) {
    reduce(buffer, buffer, op, root);
  }

  /** Every rank gets the same bits, and so does a second run of the same job. */
  void allReduce(Span data, Span result, Reduction op);

  /** In place. */
  default void allReduce(Span buffer, Reduction op) {
    allReduce(buffer, buffer, op);
  }

  /**
   * Combines the data, and gives each rank one equal block. In place, that is the buffer's first.
   */
  void reduceScatter(Span data, Span result, Reduction op);

  /**
   * The blocks lie back to back in one span, and have the same counts on all ranks. In place, the
   * result is that span.
   */
  void reduceScatterv(Blocks data, Span result, Reduction op);

  /** Gives each rank the combination of the ranks up to itself. */
  void scan(Span data, Span result, Reduction op);

  /** In place. */
  default void scan(Span buffer, Reduction op) {
    scan(buffer, buffer, op);
  }

  /** The same without the rank itself. Rank 0's result stays as it is. */
  void exclusiveScan(Span data, Span result, Reduction op);

  /** In place. */
  default void exclusiveScan(Span buffer, Reduction op) {
    exclusiveScan(buffer, buffer, op);
  }

  /**
   * Sends the data to each destination of the {@link Topology}, and gets a block from each source.
   */
  void neighbourAllGather(Span data, Span result);

  /** The same for blocks that differ in length. */
  void neighbourAllGatherv(Span data, Blocks result);

  /** Sends each destination a block of its own. */
  void neighbourAllToAll(Span data, Span result);

  /** The same for blocks that differ in length. */
  void neighbourAllToAllv(Blocks data, Blocks result);

  /** Combines one value of each rank, and gives every rank the result. */
  double allReduceDouble(double value, Reduction op);

  /** As {@link #allReduceDouble}. */
  long allReduceLong(long value, Reduction op);

  /** As {@link #allReduceDouble}. */
  int allReduceInt(int value, Reduction op);

  /** Sets {@code buffer = data op buffer} on this rank alone. It is not collective. */
  void reduceLocal(Span data, Span buffer, Reduction op);
}
