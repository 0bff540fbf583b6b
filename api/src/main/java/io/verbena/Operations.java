package io.verbena;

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

  R broadcast(Span buffer, int root);

  R allReduce(Span data, Span result, Op op);

  default R allReduce(Span buffer, Op op) {
    return allReduce(buffer, buffer, op);
  }
}
