package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Attribute;
import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.DistributedGraph;
import io.verbena.ErrorHandler;
import io.verbena.ErrorKind;
import io.verbena.Group;
import io.verbena.Job;
import io.verbena.Launch;
import io.verbena.MpiException;
import io.verbena.ObjectChannel;
import io.verbena.ObjectType;
import io.verbena.Operations;
import io.verbena.Pending;
import io.verbena.PersistentRequest;
import io.verbena.Request;
import io.verbena.Similarity;
import io.verbena.Span;
import io.verbena.Topology;
import io.verbena.Window;
import io.verbena.objects.ObjectFormat;
import java.lang.foreign.Arena;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A communicator: its groups, what the program has put on it, and what can be made from it. */
final class CoreCommunicator extends BlockingCollectives {
  /** This rank's group. */
  final Roster members;

  private final int rank;
  private final boolean isInter;
  private final @Nullable Topology topology;
  private final Attributes attributes;
  private final Requests.Async async = new Requests.Async(this);
  private final Requests.Persistent persistent = new Requests.Persistent(this);
  private boolean isBuiltIn;
  private volatile String name = "";
  private volatile Map<String, String> info = Map.of();
  private volatile ErrorHandler errorHandler = ErrorHandler.THROW;

  /**
   * @param remote null if there is one group
   */
  CoreCommunicator(
      Context context,
      Roster members,
      @Nullable Roster remote,
      @Nullable Topology topology,
      Attributes attributes) {
    super(context, remote != null ? remote : members);
    this.members = members;
    this.topology = topology;
    this.attributes = attributes;
    rank = members.rankOf(engine.rank);
    isInter = remote != null;
  }

  static CoreCommunicator builtIn(String name, Context context, Roster members) {
    CoreCommunicator made = new CoreCommunicator(context, members, null, null, new Attributes());
    made.name = name;
    made.isBuiltIn = true;
    context.standing.adopt(made);
    return made;
  }

  @Override
  Party makeParty() {
    return Party.of(context, members, isInter ? partners : null, topology, true);
  }

  @Override
  MpiException explain(Fault cause, String call) {
    String which = name.isEmpty() ? "a communicator of " + size() : "communicator " + name;
    boolean isWorld = context.id == Contexts.WORLD_MESSAGES;
    MpiException plain =
        cause.inCall(engine.rank, isWorld ? call : call + " as rank " + rank + " of " + which);
    return HandledException.of(plain, this, errorHandler);
  }

  /** The exception for a call that does not hold the lock, after its handler has run. */
  MpiException refuse(ErrorKind kind, String cause, String call) {
    return refuse(new Fault(kind, cause), call);
  }

  MpiException refuse(Fault cause, String call) {
    return HandledException.handle(explain(cause, call));
  }

  void requireOpen(String call) {
    lock.enter();
    Fault objection = isClosed() ? CLOSED : engine.downBecause;
    lock.exit();
    if (objection != null) {
      throw refuse(objection, call);
    }
  }

  void requireGroups(int groups, String call) {
    requireOpen(call);
    if (groups != (isInter ? 2 : 1)) {
      throw refuse(
          ErrorKind.COMMUNICATOR,
          "it needs a communicator of " + (isInter ? "one group" : "two groups"),
          call);
    }
  }

  @Override
  public int rank() {
    return rank;
  }

  @Override
  public int size() {
    return members.size();
  }

  @Override
  public Group group() {
    return members.group();
  }

  @Override
  public boolean isInter() {
    return isInter;
  }

  @Override
  public Group remoteGroup() {
    return partners.group();
  }

  @Override
  public <T> ObjectChannel<T> objects(Class<T> type) {
    return new CoreObjects<>(this, ObjectFormat.of(type));
  }

  @Override
  public <T extends @Nullable Object> ObjectChannel<T> objects(ObjectType<T> type) {
    return new CoreObjects<>(this, ObjectFormat.of(type));
  }

  @Override
  public Operations<Request> async() {
    return async;
  }

  @Override
  public Operations<PersistentRequest> persistent() {
    return persistent;
  }

  @Override
  public Communicator self() {
    return lock.hold(engine.contexts::self);
  }

  @Override
  public Communicator duplicate() {
    return duplicate("duplicate()").get();
  }

  @Override
  public Pending<Communicator> duplicateAsync() {
    return duplicate("duplicateAsync()");
  }

  private Duplication duplicate(String call) {
    requireOpen(call);
    return new Duplication(this, call, attributes.copy(this)).launchInOrder();
  }

  @Override
  public @Nullable Communicator split(int colour, int key) {
    String call = "split(" + colour + ", " + key + ")";
    if (colour < 0 && colour != UNDEFINED) {
      throw refuse(ErrorKind.COMMUNICATOR, "a colour is UNDEFINED, or else not negative", call);
    }
    return new Founding(this, call).split(colour, key, null);
  }

  @Override
  public Communicator splitByHost() {
    requireGroups(1, "splitByHost()");
    int first = 0;
    while (!sharesHostWith(first)) {
      first++;
    }
    return requireNonNull(new Founding(this, "splitByHost()").split(first, 0, null));
  }

  boolean sharesHostWith(int member) {
    return engine.circles.hostOf(members.jobRank(member)) == engine.circles.hostOf(engine.rank);
  }

  @Override
  public @Nullable Communicator create(Group group) {
    return new Founding(this, "create()").create(group);
  }

  @Override
  public @Nullable Communicator createGroup(Group group, int tag) {
    return new Founding(this, "createGroup(tag=" + tag + ")").createGroup(group, tag);
  }

  @Override
  public Communicator createInter(
      int leader, @Nullable Communicator bridge, int remoteLeader, int tag) {
    String call =
        "createInter(leader=" + leader + ", remoteLeader=" + remoteLeader + ", tag=" + tag + ")";
    return new Founding(this, call).createInter(leader, bridge, remoteLeader, tag);
  }

  @Override
  public Communicator merge(boolean high) {
    return new Founding(this, "merge(" + high + ")").merge(high);
  }

  @Override
  public Communicator spawn(List<Launch> programs, int root) {
    return new Joining(this, "spawn(root=" + root + ")").spawn(programs, root);
  }

  @Override
  public Communicator accept(@Nullable String port, int root) {
    return new Joining(this, "accept(root=" + root + ")").accept(port, root);
  }

  @Override
  public Communicator connect(@Nullable String port, int root) {
    return new Joining(this, "connect(root=" + root + ")").connect(port, root);
  }

  @Override
  public void disconnect() {
    new Joining(this, "disconnect()").disconnect();
  }

  @Override
  public Job job() {
    return engine.membership;
  }

  @Override
  public Similarity compare(Communicator other) {
    if (equals(other)) {
      return Similarity.IDENTICAL;
    }
    Similarity local = group().compare(other.group());
    Similarity remote = remoteGroup().compare(other.remoteGroup());
    if (isInter != other.isInter() || local == Similarity.UNEQUAL || remote == Similarity.UNEQUAL) {
      return Similarity.UNEQUAL;
    }
    return local == Similarity.IDENTICAL && remote == local
        ? Similarity.CONGRUENT
        : Similarity.SIMILAR;
  }

  @Override
  public @Nullable Communicator withTopology(Topology shape) {
    return Topologies.impose(this, shape, "withTopology()");
  }

  @Override
  public Communicator withEdges(List<DistributedGraph.Edge> edges) {
    return Topologies.fromEdges(this, edges);
  }

  @Override
  public Communicator subGrid(boolean... kept) {
    return Topologies.subGrid(this, kept);
  }

  @Override
  public @Nullable Topology topology() {
    return topology;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public void setName(String name) {
    this.name = requireNonNull(name, "name");
  }

  @Override
  public Map<String, String> info() {
    return info;
  }

  @Override
  public synchronized void setInfo(Map<String, String> hints) {
    Map<String, String> merged = new LinkedHashMap<>(info);
    hints.forEach(
        (key, value) -> merged.put(requireNonNull(key, "key"), requireNonNull(value, key)));
    info = Collections.unmodifiableMap(merged);
  }

  @Override
  public <T> @Nullable T attribute(Attribute<T> key) {
    return attributes.get(key);
  }

  @Override
  public <T> void setAttribute(Attribute<T> key, @Nullable T value) {
    requireOpen("setAttribute(" + key + ")");
    attributes.set(this, key, value);
  }

  void deleteAttributes() {
    attributes.deleteAll(this);
  }

  @Override
  public ErrorHandler errorHandler() {
    return errorHandler;
  }

  @Override
  public void setErrorHandler(ErrorHandler handler) {
    errorHandler = requireNonNull(handler, "handler");
  }

  void requireClosable(String call) {
    if (isBuiltIn) {
      throw refuse(ErrorKind.COMMUNICATOR, "it ends with the job, and cannot be closed", call);
    }
  }

  @Override
  public void close() {
    requireClosable("close()");
    try {
      deleteAttributes();
    } finally {
      lock.enter();
      if (!isClosed()) {
        markClosed();
        context.release();
      }
      lock.exit();
    }
  }

  @Override
  public Arena openArena() {
    lock.enter();
    try {
      engine.requireUp("openArena()");
      return engine.lifetimes.openArena();
    } finally {
      lock.exit();
    }
  }

  @Override
  public Window allocateWindow(Datatype type, long count) {
    return WindowMaker.allocate(this, type, count);
  }

  @Override
  public Window allocateSharedWindow(Datatype type, long count) {
    return WindowMaker.allocateShared(this, type, count);
  }

  @Override
  public Window createWindow(Span memory, long displacementUnit) {
    return WindowMaker.create(this, memory, displacementUnit);
  }

  @Override
  public Window createDynamicWindow() {
    return WindowMaker.createDynamic(this);
  }

  @Override
  public void revoke() {
    requireOpen("revoke()");
    lock.enter();
    try {
      context.standing.revoke();
    } finally {
      lock.exit();
    }
  }

  @Override
  public boolean isRevoked() {
    return withStanding(Standing::isRevoked);
  }

  @Override
  public Group failedGroup() {
    return withStanding(Standing::failedGroup);
  }

  @Override
  public Group acknowledgeFailures() {
    return withStanding(Standing::acknowledge);
  }

  /** It polls first, since the program may be asking over and over. */
  private <T> T withStanding(Function<Standing, T> step) {
    lock.enter();
    try {
      engine.progress(Engine.BATCH);
      return step.apply(context.standing);
    } finally {
      lock.exit();
    }
  }

  @Override
  public int agree(int flags) {
    return Vote.of(this, "agree(" + flags + ")", flags).hold();
  }

  @Override
  public Pending<Integer> agreeAsync(int flags) {
    Vote vote = Vote.of(this, "agreeAsync(" + flags + ")", flags);
    vote.outlivesCall = true;
    vote.launchInOrder();
    return vote;
  }

  @Override
  public Communicator shrink() {
    Shrinking shrinking = new Shrinking(this, "shrink()");
    shrinking.launchInOrder();
    return shrinking.get();
  }

  @Override
  public Pending<Communicator> shrinkAsync() {
    Shrinking shrinking = new Shrinking(this, "shrinkAsync()");
    shrinking.outlivesCall = true;
    shrinking.launchInOrder();
    return shrinking;
  }

  @Override
  public void abort(int exitCode) {
    String cause = "the job is aborted with exit code " + exitCode;
    MpiException aborted =
        new Fault(ErrorKind.PEER_LOST, cause).inCall(engine.rank, "abort(" + exitCode + ")");
    engine.losses.abort(exitCode, String.valueOf(aborted.getMessage()));
    throw aborted;
  }

  @Override
  public String toString() {
    return "Communicator["
        + (name.isEmpty() ? "" : name + ", ")
        + "rank "
        + rank
        + " of "
        + size()
        + "]";
  }
}
