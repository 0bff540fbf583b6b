package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Pending;
import io.verbena.Span;
import io.verbena.collectives.Area;
import io.verbena.collectives.Kind;
import io.verbena.collectives.Plan;
import io.verbena.collectives.Slice;
import io.verbena.collectives.Step;
import io.verbena.objects.MessageMemory;
import io.verbena.objects.ObjectFormat;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A collective on objects. Each part of its plan is one object, which a rank passes on as it came.
 *
 * @param <R> the result: a list of T for the gathers and allToAll, and otherwise T
 */
final class ObjectCollective<T extends @Nullable Object, R extends @Nullable Object>
    extends Collective implements Pending<R>, Receive.Room {
  /** Bounds the operands that are held, and the depth of the stack that combines them. */
  private static final int MOST_OWED = 32;

  @Nullable BinaryOperator<T> function;

  private final CoreCommunicator caller;
  private final ObjectFormat<T> format;
  private final String name;
  private final Kind kind;
  private final int root;
  private final boolean isRoot;

  /** Whether this rank has a part besides a root's. */
  private final boolean isMember;

  private final Map<Area, Map<Integer, ObjectPart<T>>> areas = new HashMap<>();
  private final Outcome outcome = new Outcome();
  private @Nullable Plan plan;
  private @Nullable T valueOfRoot;

  /** What is wrong with this rank's objects. It still takes its place, to tell the others. */
  private @Nullable Fault unfit;

  ObjectCollective(CoreCommunicator on, ObjectFormat<T> format, String name, Kind kind, int root) {
    super(on);
    caller = on;
    this.format = format;
    this.name = name;
    this.kind = kind;
    this.root = root;
    isRoot = !hasRoot() || root == (on.isInter() ? Communicator.ROOT : on.rank());
    isMember = !hasRoot() || Checks.isRank(root, partners());
  }

  private boolean hasRoot() {
    return CollectiveCall.hasRoot(kind);
  }

  private int partners() {
    return caller.partners.size();
  }

  ObjectCollective<T, R> fromRoot(@Nullable T value) {
    if (isRoot) {
      valueOfRoot = value;
      encode(value, Area.RESULT, 0);
    }
    return this;
  }

  ObjectCollective<T, R> of(T value) {
    if (isMember) {
      encode(value, Area.DATA, 0);
    }
    return this;
  }

  ObjectCollective<T, R> ofEach(@Nullable List<? extends T> values) {
    if (!isRoot) {
      return this;
    }
    if (values == null || values.size() != partners()) {
      String given = values == null ? "null" : "a list of " + values.size();
      unfit = new Fault(ErrorKind.COUNT, "it needs " + partners() + " objects, but got " + given);
      return this;
    }
    int index = 0;
    for (T value : values) {
      encode(value, Area.DATA, index++);
    }
    return this;
  }

  private void encode(@Nullable T value, Area area, int index) {
    try {
      if (unfit == null) {
        partsOf(area).put(index, new ObjectPart<>(format, format.encode(value)));
      }
    } catch (MpiException e) {
      unfit = Fault.of(e);
    }
  }

  private Map<Integer, ObjectPart<T>> partsOf(Area area) {
    return areas.computeIfAbsent(area, _ -> new HashMap<>());
  }

  private ObjectPart<T> get(Slice slice) {
    return requireNonNull(partsOf(slice.area()).get(slice.first()));
  }

  private void put(Slice slice, ObjectPart<T> part) {
    partsOf(slice.area()).put(slice.first(), part);
  }

  @Override
  String describe() {
    return name + "(" + (hasRoot() ? CollectiveCall.describeRoot(root) : "") + ")";
  }

  @Override
  void check(boolean persistent) {
    if (!isMember && !(caller.isInter() && (isRoot || root == Communicator.NULL_RANK))) {
      throw explain(Checks.badRank(ErrorKind.ROOT, "root", root, partners()));
    }
    if (caller.isInter() && (kind == Kind.SCAN || kind == Kind.EXCLUSIVE_SCAN)) {
      throw refuse(ErrorKind.COMMUNICATOR, "there is no scan between two groups");
    }
    plan = party().plans().planOfWholes(kind, root, false);
    sign(CallNote.of(kind, null, agreedRoot(root)), -1, Checks.OBJECT);
  }

  @Override
  Plan plan() {
    return requireNonNull(plan);
  }

  @Override
  void begin() {
    fault = unfit;
    super.begin();
  }

  @Override
  int locate(Transfer transfer, Slice slice) {
    if (transfer instanceof Receive receive) {
      receive.expectObject(this);
    } else if (workOut(get(slice))) {
      MemorySegment bytes = get(slice).bytes();
      transfer.over(Span.of(bytes), 0, bytes.byteSize());
    }
    return Checks.OBJECT;
  }

  /** Makes sure that it has its bytes, or fails the collective. */
  private boolean workOut(ObjectPart<T> part) {
    Fault failure = part.owed() == 0 ? null : engine.runProgramCode(part::bytes);
    if (failure != null) {
      fault = failure.origin() instanceof MpiException known ? Fault.of(known) : failure;
    }
    return failure == null;
  }

  @Override
  public Span take(Receive receive, long bytes) {
    MemorySegment message = MessageMemory.take(bytes);
    put(plan().steps().get(receive.named).to(), new ObjectPart<>(format, message));
    return Span.of(message);
  }

  @Override
  void onReceived(Receive receive, Step step) {
    // The receive has checked it, and take has put it in its place.
  }

  @Override
  void copy(Step step) {
    put(step.to(), get(step.from()));
  }

  @Override
  void reduce(Step step) {
    ObjectPart<T> both =
        new ObjectPart<>(get(step.from()), get(step.with()), requireNonNull(function));
    put(step.to(), both);
    if (both.owed() > MOST_OWED) {
      workOut(both);
    }
  }

  @Override
  void cleanUp() {
    super.cleanUp();
    areas.keySet().removeIf(area -> area != Area.RESULT);
  }

  @Override
  public R get() {
    return outcome.of(this, caller, this::decode);
  }

  private @Nullable Object decode() {
    Map<Integer, ObjectPart<T>> result = partsOf(Area.RESULT);
    areas.clear();
    if (kind == Kind.GATHER_V || kind == Kind.ALL_GATHER_UNKNOWN || kind == Kind.ALL_TO_ALL_V) {
      List<T> values = new ArrayList<>(result.size());
      for (int rank = 0; isRoot && rank < partners(); rank++) {
        try {
          values.add(requireNonNull(result.remove(rank)).value());
        } catch (MpiException e) {
          throw new MpiException(
              e.kind(), e.getMessage() + " (from rank " + rank + ")", e.getCause());
        }
      }
      return values;
    }
    if (kind == Kind.BROADCAST && isRoot) {
      return valueOfRoot;
    }
    ObjectPart<T> only = result.get(0);
    return only == null ? null : only.value();
  }
}
