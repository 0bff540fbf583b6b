package io.verbena;

import java.lang.foreign.Arena;
import java.util.List;
import java.util.Map;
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
public interface Communicator extends Collectives, AutoCloseable {
  /** As a source, it matches a message from any rank. */
  int ANY_SOURCE = -1;

  /** As a receive's tag, it matches any. */
  int ANY_TAG = -1;

  /** A rank that sends to and receives from succeed with at once, moving nothing. */
  int NULL_RANK = -2;

  /** What the root of a collective between two groups passes as the root. */
  int ROOT = -3;

  /** No rank, or no colour. */
  int UNDEFINED = -4;

  /** This rank's number in its group, from zero. */
  int rank();

  /** The size of this rank's own group. */
  int size();

  /** This rank's own group. */
  Group group();

  /** Whether it joins two groups. Then the ranks that calls name are those of the other group. */
  boolean isInter();

  /** The other group; or the own, if there is only one. */
  Group remoteGroup();

  /** A communicator of this rank alone, the same at each call. */
  Communicator self();

  /**
   * Collectively makes one with the same ranks, topology, info and error handler, whose traffic
   * never meets this one's. Attributes are copied as their keys say.
   */
  Communicator duplicate();

  /** As {@link #duplicate}, with the attributes and info as they are now. */
  Pending<Communicator> duplicateAsync();

  /**
   * Collectively makes one for each colour, with ranks in order of key and then of their rank here.
   *
   * @param colour not negative, or {@link #UNDEFINED}
   * @return null for no colour, or if the other of two groups has nobody of that colour
   */
  @Nullable Communicator split(int colour, int key);

  /** Collectively makes one for each host, whose ranks can share a window's memory. */
  Communicator splitByHost();

  /**
   * Collectively makes one for each subgroup that its members pass.
   *
   * @return null if this rank is not in the group that it passes
   */
  @Nullable Communicator create(Group group);

  /** The same, but only the group's members need call. The tag keeps concurrent calls apart. */
  @Nullable Communicator createGroup(Group group, int tag);

  /**
   * Collectively joins this group to another that has no rank in common with it.
   *
   * @param bridge where the two leaders meet, by messages with that tag; it matters only to them
   * @param remoteLeader the other leader's rank in the bridge
   */
  Communicator createInter(int leader, @Nullable Communicator bridge, int remoteLeader, int tag);

  /** Collectively makes one group of two. If only one passes true, its ranks come last. */
  Communicator merge(boolean high);

  /**
   * Collectively starts a further job, whose {@link Job#parent} is the other end of the result.
   *
   * @param programs in the order of their ranks; they matter only at the root
   */
  Communicator spawn(List<Launch> programs, int root);

  /** The same for one program. */
  default Communicator spawn(Launch program, int root) {
    return spawn(List.of(program), root);
  }

  /**
   * Collectively waits for a group to {@link #connect}, and joins the two.
   *
   * @param port from the root's {@link Job#openPort}; it matters only there
   */
  Communicator accept(@Nullable String port, int root);

  /** Collectively joins this group to the one that accepts at the root's port, and waits for it. */
  Communicator connect(@Nullable String port, int root);

  /**
   * Collectively waits for its requests, and closes it. Jobs that share no other communicator or
   * window are then apart: each can finish, or fail, on its own.
   */
  void disconnect();

  /** The job that this rank belongs to. */
  Job job();

  /** How alike the two are. It is not collective. */
  Similarity compare(Communicator other);

  /**
   * Collectively makes one with that topology, keeping the ranks. A {@link DistributedGraph} is
   * each rank's own view; the others are the same on all ranks.
   *
   * @return null for a rank beyond the size of a grid or graph
   */
  @Nullable Communicator withTopology(Topology topology);

  /** Collectively makes one with the {@link DistributedGraph} of all edges that any rank names. */
  Communicator withEdges(List<DistributedGraph.Edge> edges);

  /** Collectively cuts a {@link Cartesian} grid into grids of the dimensions that are kept. */
  Communicator subGrid(boolean... kept);

  /** The one that it was made with, or null. */
  @Nullable Topology topology();

  /** The name that errors use. Only the world and {@link #self} start with one. */
  String name();

  void setName(String name);

  /** Hints, kept for libraries to read. Verbena acts on none. */
  Map<String, String> info();

  /** Adds these hints, or replaces those with the same keys. */
  void setInfo(Map<String, String> hints);

  /** The value under that key, or null. */
  <T> @Nullable T attribute(Attribute<T> key);

  /** Deletes any former value first. With null, it only does that. */
  <T> void setAttribute(Attribute<T> key, @Nullable T value);

  ErrorHandler errorHandler();

  /** Communicators that are made from this one later start with the same handler. */
  void setErrorHandler(ErrorHandler handler);

  /**
   * Deletes its attributes, newest first, and forbids further calls. Requests and windows that
   * exist go on. It waits for no other rank, and a second call does nothing. The world and {@link
   * #self} end with the job, and cannot be closed.
   */
  @Override
  void close();

  /** The operations on whole objects of a class, such as a record. */
  <T> ObjectChannel<T> objects(Class<T> type);

  /** The same for a generic type. */
  <T extends @Nullable Object> ObjectChannel<T> objects(ObjectType<T> type);

  /** Starts operations and returns at once. */
  Operations<Request> async();

  /** Prepares operations that can be started many times. */
  Operations<PersistentRequest> persistent();

  /**
   * Sends, and returns once the data may be changed again. A long message waits for its receive, so
   * two ranks that both send first need {@link #sendReceive} or {@link #async}.
   */
  default void send(Span data, int destination, int tag) {
    send(data, destination, tag, SendMode.STANDARD);
  }

  /** The same, and the mode says when it returns. */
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

  /** The same; fills in the status of the receive and returns it. */
  Status sendReceive(
      Span data, int destination, int sendTag, Span buffer, int source, int tag, Status status);

  /** Sends the buffer's contents and receives in their place. It keeps a copy meanwhile. */
  void sendReceiveReplace(Span buffer, int destination, int sendTag, int source, int tag);

  /** The same; fills in the status of the receive and returns it. */
  Status sendReceiveReplace(
      Span buffer, int destination, int sendTag, int source, int tag, Status status);

  /** Waits for a matching message and describes it, leaving it to be received. */
  default Status probe(int source, int tag) {
    return probe(source, tag, new Status());
  }

  /** The same; fills in that status and returns it. */
  Status probe(int source, int tag, Status status);

  /** Describes a matching message if one has arrived. */
  boolean tryProbe(int source, int tag, Status status);

  /** Waits for a matching message and claims it, so that no other thread can receive it. */
  Message matchedProbe(int source, int tag);

  /** Claims a matching message, or gives null if none has arrived. */
  @Nullable Message tryMatchedProbe(int source, int tag);

  /** Waits until the library has sent its copies of all {@link SendMode#BUFFERED} messages. */
  void flushBufferedSends();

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
    return createWindow(memory, memory == null ? 1 : memory.datatype().extent());
  }

  /** The same, with a displacement counting so many bytes. */
  Window createWindow(Span memory, long displacementUnit);

  /** Collectively makes a window that has no memory until some is {@link Window#attach}ed. */
  Window createDynamicWindow();

  /**
   * Makes every rank's pending and future communication on it throw {@link ErrorKind#REVOKED}, but
   * for {@link #agree} and {@link #shrink}. It is not collective, waits for nobody, and does not
   * touch the communicators, windows and files that were made from it.
   */
  void revoke();

  /** Whether this rank has heard that it is revoked. */
  boolean isRevoked();

  /**
   * The ranks, of both groups if there are two, that this rank knows to be dead, in the order in
   * which it found out. A job outlives a rank only with the setting {@code survive}.
   */
  Group failedGroup();

  /**
   * Gives the {@link #failedGroup}, and keeps its ranks from failing this rank's receives and
   * probes from {@link #ANY_SOURCE}.
   */
  Group acknowledgeFailures();

  /**
   * Collectively gives all living ranks the same bitwise and of their flags, or of the other
   * group's, whoever dies meanwhile. If a rank is dead and some rank has not {@linkplain
   * #acknowledgeFailures acknowledged} that, all throw {@link ErrorKind#PEER_LOST} instead, and
   * find it in the failed group.
   */
  int agree(int flags);

  /** {@link #agree} as a request. */
  Pending<Integer> agreeAsync(int flags);

  /**
   * Collectively makes one of the living ranks, in their order and with this error handler. It
   * never fails over a death: a rank that dies meanwhile is left out by all, or else by none.
   */
  Communicator shrink();

  /** {@link #shrink} as a request. */
  Pending<Communicator> shrinkAsync();

  /** Ends every rank of the job, which exits with this code. */
  void abort(int exitCode);
}
