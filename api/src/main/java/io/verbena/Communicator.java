package io.verbena;

import java.lang.foreign.Arena;
import org.jspecify.annotations.Nullable;

/**
 * A group of ranks and the blocking operations among them. {@link #async} and {@link #persistent}
 * give the same operations as requests.
 *
 * <p>Any thread may call at any time, except that all ranks must start a communicator's collectives
 * in one order. A blocking call owns its buffers until it returns, allocates nothing on the heap,
 * and is not ended by an interrupt. Arguments are checked before anything moves. Tags run from 0 to
 * {@link Integer#MAX_VALUE}. Two messages from one rank that match the same receive arrive in the
 * order in which they were sent.
 */
public interface Communicator {
  int ANY_SOURCE = -1;
  int ANY_TAG = -1;

  /** A rank that sends to and receives from succeed with at once, moving nothing. */
  int NULL_RANK = -2;

  int rank();

  int size();

  /** Starts operations and returns at once. */
  Operations<Request> async();

  /** Prepares operations that can be started many times. */
  Operations<PersistentRequest> persistent();

  default void send(Span data, int destination, int tag) {
    send(data, destination, tag, SendMode.STANDARD);
  }

  void send(Span data, int destination, int tag, SendMode mode);

  /**
   * Receives a message of at most the buffer's length. One that is longer, or of another element
   * type, is consumed, leaves the buffer as it was, and throws.
   */
  void receive(Span buffer, int source, int tag);

  /** As {@link #receive(Span, int, int)}; fills in the status and returns it. */
  Status receive(Span buffer, int source, int tag, Status status);

  /** Sends and receives at once, so that a ring of these cannot deadlock. */
  void sendReceive(Span data, int destination, int sendTag, Span buffer, int source, int tag);

  Status sendReceive(
      Span data, int destination, int sendTag, Span buffer, int source, int tag, Status status);

  /** Sends the buffer's contents and receives in their place. It keeps a copy meanwhile. */
  void sendReceiveReplace(Span buffer, int destination, int sendTag, int source, int tag);

  Status sendReceiveReplace(
      Span buffer, int destination, int sendTag, int source, int tag, Status status);

  /** Waits for a matching message and describes it, leaving it to be received. */
  default Status probe(int source, int tag) {
    return probe(source, tag, new Status());
  }

  Status probe(int source, int tag, Status status);

  /** Describes a matching message if one has arrived. */
  boolean tryProbe(int source, int tag, Status status);

  /** Waits for a matching message and claims it, so that no other thread can receive it. */
  Message matchedProbe(int source, int tag);

  /** Claims a matching message, or gives null if none has arrived. */
  @Nullable Message tryMatchedProbe(int source, int tag);

  /** Waits until the library has sent its copies of all {@link SendMode#BUFFERED} messages. */
  void flushBufferedSends();

  void barrier();

  void broadcast(Span buffer, int root);

  /** Combines all ranks' data element by element. Every rank gets the same bits. */
  void allReduce(Span data, Span result, Op op);

  /** The in-place form. */
  default void allReduce(Span buffer, Op op) {
    allReduce(buffer, buffer, op);
  }

  double allReduceDouble(double value, Op op);

  long allReduceLong(long value, Op op);

  /**
   * Appends {@link Span#bytes} bytes of data to a span of BYTE or PACKED, at a byte position.
   *
   * @return the position after them
   */
  long pack(Span data, Span packed, long position);

  /**
   * Fills the buffer from a span of BYTE or PACKED, starting at a byte position.
   *
   * @return the position after what was read
   */
  long unpack(Span packed, long position, Span buffer);

  /**
   * Opens an arena of zeroed off-heap memory that ranks on this host map, so that large messages
   * take one copy and no system call. Any thread may use and close it. The end of the job closes it
   * too.
   */
  Arena openArena();

  /**
   * Collectively makes a window over {@code count} zeroed items on each rank. Counts may differ.
   * Displacements count extents of the target's type.
   */
  Window allocateWindow(Datatype type, long count);

  /**
   * As {@link #allocateWindow}, but every rank can also load and store in every part. All ranks
   * must be on one host.
   */
  Window allocateSharedWindow(Datatype type, long count);

  /**
   * Collectively makes a window over memory that the program has: a contiguous, writable span of an
   * array, a buffer, or a segment whose arena is not confined. Closing the arena first is an error.
   * Displacements count extents of the target's type.
   */
  default Window createWindow(Span memory) {
    return createWindow(memory, memory.datatype().extent());
  }

  /** The same, with a displacement counting so many bytes. */
  Window createWindow(Span memory, long displacementUnit);

  /** Collectively makes a window that has no memory until some is {@link Window#attach}ed. */
  Window createDynamicWindow();

  /** Ends every rank of the job, which exits with this code. */
  void abort(int exitCode);
}
