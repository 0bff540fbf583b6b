package io.verbena;

import org.jspecify.annotations.Nullable;

/**
 * The operations of a {@link Communicator}, as requests. Any thread may call. From its start until
 * it completes, an operation owns its buffers: do not write one that it sends, or touch one that it
 * fills. It advances whether or not the program makes further calls.
 *
 * <p>Closing the arena of a buffer in flight stops or finishes the operation first, and then
 * throws.
 *
 * <p>Memory of a confined arena is only ever touched by its own thread. So data sent from it is
 * copied when the operation starts, and a request that fills it must be waited for or tested on
 * that thread, and has no future.
 *
 * <p>Each method means what that of its name means in {@link Communicator} or {@link Collectives}.
 *
 * @param <R> the kind of request
 */
public interface Operations<R extends Request> {
  default R send(Span data, int destination, int tag) {
    return send(data, destination, tag, SendMode.STANDARD);
  }

  R send(Span data, int destination, int tag, SendMode mode);

  R receive(Span buffer, int source, int tag);

  /** Completes when both halves have, with the status of the receive. It cannot be cancelled. */
  R sendReceive(Span data, int destination, int sendTag, Span buffer, int source, int tag);

  R sendReceiveReplace(Span buffer, int destination, int sendTag, int source, int tag);

  R barrier();

  R broadcast(@Nullable Span buffer, int root);

  R gather(@Nullable Span data, @Nullable Span result, int root);

  R gatherv(@Nullable Span data, @Nullable Blocks result, int root);

  R scatter(@Nullable Span data, @Nullable Span result, int root);

  R scatterv(@Nullable Blocks data, @Nullable Span result, int root);

  R allGather(Span data, Span result);

  default R allGather(Span buffer) {
    return allGather(buffer, buffer);
  }

  R allGatherv(@Nullable Span data, Blocks result);

  default R allGatherv(Blocks buffer) {
    return allGatherv(null, buffer);
  }

  R allToAll(Span data, Span result);

  default R allToAll(Span buffer) {
    return allToAll(buffer, buffer);
  }

  R allToAllv(Blocks data, Blocks result);

  default R allToAllv(Blocks buffer) {
    return allToAllv(buffer, buffer);
  }

  R reduce(@Nullable Span data, @Nullable Span result, Reduction op, int root);

  default R reduce(Span buffer, Reduction op, int root) {
    return reduce(buffer, buffer, op, root);
  }

  R allReduce(Span data, Span result, Reduction op);

  default R allReduce(Span buffer, Reduction op) {
    return allReduce(buffer, buffer, op);
  }

  R reduceScatter(Span data, Span result, Reduction op);

  R reduceScatterv(Blocks data, Span result, Reduction op);

  R scan(Span data, Span result, Reduction op);

  default R scan(Span buffer, Reduction op) {
    return scan(buffer, buffer, op);
  }

  R exclusiveScan(Span data, Span result, Reduction op);

  default R exclusiveScan(Span buffer, Reduction op) {
    return exclusiveScan(buffer, buffer, op);
  }

  R neighbourAllGather(Span data, Span result);

  R neighbourAllGatherv(Span data, Blocks result);

  R neighbourAllToAll(Span data, Span result);

  R neighbourAllToAllv(Blocks data, Blocks result);
}
