package io.verbena.core;

/**
 * How a rank introduces itself to those that it is about to share a {@link Circle} with.
 *
 * @param job the same on all ranks of its job, and on no others
 * @param heap what a neighbour needs to map its heap
 * @param context that of the communicator that the program gets
 * @param circleContext that of the circle's own
 */
record Card(String job, int rank, Seat seat, String heap, int context, int circleContext) {
  /** The same wherever the process is known. */
  String process() {
    return job + "/" + rank;
  }
}
