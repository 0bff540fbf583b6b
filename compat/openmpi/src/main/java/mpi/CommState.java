package mpi;

import static java.util.Objects.requireNonNull;

import io.verbena.Blocks;
import io.verbena.Communicator;
import io.verbena.Job;
import io.verbena.MpiException;
import io.verbena.Pending;
import io.verbena.Reduction;
import io.verbena.Span;
import io.verbena.Topology;
import org.jspecify.annotations.Nullable;

/** What a {@link Comm} stands for, and which buffers of a collective this rank uses in it. */
abstract class CommState {
  final Errors errors;

  /** Null if the handle is, or if it is not needed yet. */
  private @Nullable Communicator communicator;

  /** Set from {@link Comm#iDup} until the duplicate is first used. */
  private @Nullable Pending<Communicator> pending;

  private @Nullable Neighbourhood neighbourhood;

  /** How many ranks a call can name. */
  private int partners = 1;

  /** What this rank passes as the root when it is the root. */
  private int asRoot;

  /** How many blocks a neighbourhood collective gets and sends. */
  record Neighbourhood(int sources, int destinations) {}

  CommState(Errhandler handler) {
    errors = new Errors(handler);
  }

  final void adopt(Communicator made) {
    partners = made.remoteGroup().size();
    asRoot = made.isInter() ? Communicator.ROOT : made.rank();
    communicator = made;
  }

  final void expect(Pending<Communicator> duplicate, CommState original) {
    partners = original.partners;
    asRoot = original.asRoot;
    pending = duplicate;
  }

  final void drop() {
    communicator = null;
    pending = null;
  }

  final boolean isPredefined() {
    return equals(MPI.COMM_WORLD) || equals(MPI.COMM_SELF);
  }

  final boolean isEmpty() {
    return communicator == null && pending == null && !isPredefined();
  }

  final Communicator open() {
    Communicator known = communicator;
    return known != null ? known : resolve();
  }

  private Communicator resolve() {
    Job job = Session.job();
    Pending<Communicator> duplicate = pending;
    if (duplicate == null && !equals(MPI.COMM_SELF)) {
      throw Refusal.ofNull(MPI.ERR_COMM, "communicator");
    }
    Communicator found = duplicate != null ? duplicate.get() : job.world().self();
    communicator = found;
    return found;
  }

  /** Ends the job, or gives what to throw. A null communicator has no handler of its own. */
  final MPIException raise(MpiException failure) {
    return errors().raise(failure);
  }

  final Errors errors() {
    return isEmpty() ? Errors.unowned() : errors;
  }

  final Request request(io.verbena.Request started) {
    return new Request(started, errors);
  }

  final int partners() {
    return partners;
  }

  final Neighbourhood neighbours() {
    Neighbourhood known = neighbourhood;
    if (known == null) {
      Topology topology = open().topology();
      if (topology == null) {
        throw new Refusal(MPI.ERR_TOPOLOGY, "the communicator has no topology");
      }
      known =
          new Neighbourhood(topology.sources(asRoot).length, topology.destinations(asRoot).length);
      neighbourhood = known;
    }
    return known;
  }

  final boolean isRoot(int root) {
    return root == asRoot;
  }

  /** The one buffer of a short form is the root's buffer of all blocks, or else this rank's own. */
  final @Nullable Object unlessRoot(@Nullable Object buffer, int root) {
    return isRoot(root) ? null : buffer;
  }

  /** A block for each partner. */
  final Span all(@Nullable Object buffer, int count, Datatype type) {
    return Buffers.result(buffer, (long) count * partners, type);
  }

  final Blocks all(@Nullable Object buffer, int[] counts, int[] displacements, Datatype type) {
    return Buffers.blocks(buffer, partners, counts, displacements, type);
  }

  final @Nullable Span atRoot(@Nullable Object buffer, int count, Datatype type, int root) {
    return isRoot(root) ? all(buffer, count, type) : null;
  }

  final @Nullable Blocks atRoot(
      @Nullable Object buffer, int[] counts, int[] displacements, Datatype type, int root) {
    return isRoot(root) ? all(buffer, counts, displacements, type) : null;
  }

  final @Nullable Span broadcast(@Nullable Object buffer, int count, Datatype type, int root) {
    return root == Communicator.NULL_RANK ? null : Buffers.span(buffer, count, type);
  }

  /** This rank's own part. As in Open MPI, a null buffer asks for the call in place. */
  final Span own(@Nullable Object buffer, long count, Datatype type, Span inPlace) {
    return buffer == null && asRoot != Communicator.ROOT
        ? inPlace
        : Buffers.span(buffer, count, type);
  }

  /** The same beside {@link Blocks}, where null means in place. */
  final @Nullable Span own(@Nullable Object buffer, int count, Datatype type) {
    return buffer == null && asRoot != Communicator.ROOT ? null : Buffers.span(buffer, count, type);
  }

  /** The same in a call with a root, where some ranks of two groups have no part. */
  final @Nullable Span own(
      @Nullable Object buffer, int count, Datatype type, int root, @Nullable Span inPlace) {
    if (root < 0) {
      return null;
    }
    return buffer == null && isRoot(root) ? inPlace : Buffers.span(buffer, count, type);
  }

  final @Nullable Span reduced(@Nullable Object buffer, int count, Datatype type, int root) {
    return isRoot(root) ? Buffers.result(buffer, count, type) : null;
  }

  final Reduction reduction(
      Op op, Datatype type, int count, @Nullable Object data, @Nullable Object result, int root) {
    return root == Communicator.NULL_RANK
        ? io.verbena.Op.SUM
        : Op.of(op, type, count, root < 0 ? null : data, isRoot(root) ? result : null);
  }

  /**
   * The data of a reduce-scatter: a block for each rank of this group, in the result if in place.
   */
  final Blocks scattered(
      @Nullable Object data, @Nullable Object result, int[] counts, Datatype type) {
    return Buffers.blocks(data != null ? data : result, open().size(), counts, null, type);
  }

  final Span scattered(@Nullable Object data, @Nullable Object result, int count, Datatype type) {
    return Buffers.span(data != null ? data : result, (long) count * open().size(), type);
  }

  /** Its result, which is the span of all data if the call is in place. */
  final Span share(
      @Nullable Object data,
      @Nullable Object result,
      long count,
      Datatype type,
      @Nullable Span whole) {
    return data == null && asRoot != Communicator.ROOT
        ? requireNonNull(whole)
        : Buffers.result(result, count, type);
  }
}
