package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Blocks;
import io.verbena.Datatype;
import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.collectives.Area;
import io.verbena.collectives.Kind;
import io.verbena.collectives.Plan;
import io.verbena.collectives.Slice;
import io.verbena.collectives.Step;
import io.verbena.memreg.BufferPool;
import io.verbena.spi.Memory;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A collective on spans: it gives the areas of its plan their memory. */
final class SpanCollective extends Collective {
  /** A spare keeps buffers up to this size, since the same call tends to come again. */
  private static final long REMEMBERED_BYTES = 16 << 10;

  private static final int ROUTINE_STEPS = 32;

  final CollectiveCall call = new CollectiveCall(this);

  /** If not zero, the {@link CallNote} of the call that it runs for. */
  long purpose;

  private final Binding binding = new Binding(call, this);
  private final Side data = binding.data;
  private final Side result = binding.result;
  private final Place from = new Place();
  private final Place with = new Place();
  private final Place to = new Place();
  private @Nullable Plan plan;
  private boolean meets;
  private boolean rereadsShown;
  private @Nullable Meetings meetings;

  private Side model = data;
  private long passLimit;
  private long workBytes;
  private long scratchBytes;
  private BufferPool.@Nullable Buffer scratch;
  private long work;
  private boolean worksInResult;

  /** In a fitted result: how many blocks are in, and their bytes. */
  private int fittedBlocks;

  private long fittedBytes;

  SpanCollective(BlockingCollectives on) {
    super(on);
  }

  long bytes() {
    return data.bytes() + result.bytes();
  }

  @Override
  String describe() {
    return call.describe();
  }

  @Override
  Plan plan() {
    return requireNonNull(plan);
  }

  @Override
  void check(boolean persistent) {
    if (call.isChecked) {
      return;
    }
    binding.bind(party(), on.topology());
    boolean commutes = call.op == null || call.op.isCommutative();
    Plan chosen =
        party().plans().plan(binding.kind, binding.bytes, call.root, commutes, !persistent);
    plan = chosen;
    sign();
    meets = chosen.meets();
    rereadsShown = meets && chosen.readsShownBy(party().team().rank());
    fillsInOrder = binding.fitted != null;
    model = chosen.scratchLike() == Area.DATA ? data : result;
    if (binding.grain > 0) {
      long most = chosen.passBytes();
      passLimit =
          binding.bytes <= most ? binding.bytes : Math.max(1, most / binding.grain) * binding.grain;
      cutPass(0);
    }
    workBytes = Memory.alignUp(lengthOfScratch(chosen.workParts()), Memory.CACHE_LINE);
    scratchBytes = workBytes + lengthOfScratch(chosen.spareParts());
    // Blocks may have been fitted anew by the next call.
    call.isChecked = persistent || !(call.data instanceof Blocks blocks && blocks.isFitted());
  }

  private void sign() {
    Kind kind = binding.kind;
    long agreed = purpose != 0 ? purpose : CallNote.of(kind, call.op, agreedRoot(call.root));
    long bytes = binding.bytes;
    if (party().isInter()) {
      // Each of the two groups has a size of its own.
      bytes = kind == Kind.ALL_GATHER || kind == Kind.ALL_TO_ALL ? -1 : bytes;
    } else if (kind == Kind.REDUCE_SCATTER || kind == Kind.ALL_GATHER_V) {
      agreed = CallNote.withCounts(agreed, kind == Kind.REDUCE_SCATTER ? data.cut : result.cut);
    }
    sign(agreed, bytes, bytes <= 0 ? 0 : (result.isUsed() ? result : data).fingerprint);
  }

  @Override
  int absentee() {
    return meets && meetings != null ? meetings.absentee() : -1;
  }

  /** The parts of a shorter, last pass may end a little later than those of the first. */
  private long lengthOfScratch(int parts) {
    return parts == 0 ? 0 : model.cut.start(parts) + binding.grain;
  }

  private void cutPass(long start) {
    long bytes = Math.min(passLimit, binding.bytes - start);
    data.passStart = start;
    result.passStart = start;
    data.cut.vector(plan().parts(), bytes, binding.grain);
    result.cut.vector(plan().parts(), bytes, binding.grain);
  }

  @Override
  void prepare() {
    super.prepare();
    boolean stagesData = data.guard(this);
    boolean isLate = result.guard(this);
    if (stagesData || isLate || !result.isBackToBack()) {
      stage(stagesData, isLate);
    }
    if (binding.grain > 0 && data.passStart != 0) {
      cutPass(0);
    }
    worksInResult =
        workBytes > 0
            && stepsTaken == 0
            && binding.grain > 0
            && result.isFilled
            && !binding.isInPlace
            && call.op != null
            && plan().workParts() <= plan().parts()
            && binding.combiner.canFill(result.locateBytes(0, 0, to))
            && (to.address != 0 || !plan().reducesEverywhere());
    if (scratchBytes > 0) {
      scratch = borrow(scratchBytes + Memory.CACHE_LINE);
      work = Memory.alignUp(scratch.address(), Memory.CACHE_LINE);
      if (stepsTaken > 0) {
        Memory.copy(routineScratch(), work, scratchBytes);
      }
    }
    fittedBlocks = 0;
    fittedBytes = 0;
  }

  private long routineScratch() {
    return engine.scratch() + Routine.SCRATCH_START;
  }

  /** Whether the call that has just run is small and plain. */
  boolean suitsRoutine() {
    return bytes() <= REMEMBERED_BYTES
        && scratchBytes <= REMEMBERED_BYTES
        && plan().steps().size() <= ROUTINE_STEPS
        && call.isChecked
        && !fillsInOrder
        && data.isBackToBack()
        && result.isBackToBack()
        && (call.op == null || binding.combiner.kernel() != null)
        && !Checks.isMixed(fingerprint)
        && (binding.grain == 0 || binding.bytes == passLimit);
  }

  void teach(Routine routine) {
    routine.clear();
    routine.note = note;
    routine.agreedBytes = agreedBytes;
    routine.fingerprint = fingerprint;
    routine.hash = hash;
    routine.bytes = bytes();
    routine.board = meets ? party().context().board : null;
    routine.kernel = call.op == null ? null : binding.combiner.kernel();
    routine.unifies = plan().reducesEverywhere();
    worksInResult = false;
    work = routineScratch();
    routine.shape.model(call, data, result);
    routine.isUsable = Lesson.write(this, routine);
  }

  private void stage(boolean stagesData, boolean isLate) {
    if (stagesData) {
      data.stage(borrow(data.bytes()));
    }
    if (isLate || (binding.kind == Kind.ALL_GATHER_V && !result.isBackToBack())) {
      result.stage(borrow(result.bytes()));
    }
    landing = isLate && result.isFilled ? result : null;
  }

  private BufferPool.Buffer borrow(long bytes) {
    try {
      return engine.borrow(bytes, this);
    } catch (MpiException shortage) {
      data.land(false);
      result.land(false);
      throw shortage;
    }
  }

  @Override
  boolean uses(MemorySegment.Scope scope) {
    return data.uses(scope) || result.uses(scope);
  }

  @Override
  void begin() {
    if (meets) {
      meetings = meetings != null ? meetings : new Meetings(this, engine.boards.of(on));
      meetings.enter(this);
    }
    super.begin();
  }

  private Side sideOf(Area area) {
    return area == Area.DATA ? data : area == Area.RESULT ? result : model;
  }

  /** Finds one of this rank's own slices. */
  Place find(Slice slice, Place place) {
    return find(slice.area(), slice.first(), slice.end(), place);
  }

  private Place find(Area area, int first, int end, Place place) {
    if (area == Area.DATA) {
      return data.locate(first, end, place);
    }
    if (area == Area.RESULT || (area == Area.WORK && worksInResult)) {
      return fillsInOrder
          ? result.locateBytes(fittedBytes, result.bytes() - fittedBytes, place)
          : result.locate(first, end, place);
    }
    long start = model.cut.start(first);
    return place.set(
        work + (area == Area.SPARE ? workBytes : 0) + start, model.cut.start(end) - start);
  }

  /** Finds a slice to read, which may be a peer's. */
  private Place findSource(Slice slice, long bytes, Place place) {
    if (slice.owner() == Slice.OWN) {
      return find(slice, place);
    }
    return place.set(requireNonNull(meetings).addressOf(slice.owner(), startOf(slice)), bytes);
  }

  long startOf(Slice slice) {
    return sideOf(slice.area()).cut.start(slice.first());
  }

  /** Sets a place to the bytes of a message, and gives their fingerprint. */
  int findMessage(Slice slice, Place place) {
    if (slice.isEmpty()) {
      place.set(0, 0);
      return Checks.UNTYPED;
    }
    return sideOf(slice.area()).fingerprintOf(slice.first(), find(slice, place).bytes);
  }

  @Override
  boolean trySend(Step step) {
    int type = findMessage(step.from(), from);
    return !Checks.isMixed(type)
        && party().roster().peer(step.peer()).trySend(envelopeTo(step.peer(), type), from);
  }

  @Override
  boolean tryReceive(Step step) {
    long envelope = envelopeTo(party().team().rank(), findMessage(step.to(), from));
    return party().roster().peer(step.peer()).tryReceive(envelope, from);
  }

  @Override
  int locate(Transfer transfer, Slice slice) {
    int fingerprint = findMessage(slice, from);
    from.pointAt(transfer);
    if (transfer instanceof Receive receive) {
      receive.takesAll =
          engine.waiting.isCrowded()
              || !(binding.kind == Kind.GATHER
                  || binding.kind == Kind.GATHER_V
                  || binding.kind == Kind.BROADCAST);
    }
    if (binding.kind == Kind.ALL_TO_ALL_IN_PLACE
        && transfer instanceof Send send
        && from.span != null) {
      send.copyInto(engine.pool.take(from.bytes));
    }
    // Only a span can tell if a shorter message of mixed elements fits.
    return fillsInOrder
            && transfer instanceof Receive
            && from.span == null
            && Checks.isMixed(fingerprint)
        ? Checks.UNTYPED
        : fingerprint;
  }

  @Override
  void onReceived(Receive receive, Step step) {
    if (fillsInOrder) {
      fit(step.to().first(), receive.length());
    } else if (receive.length() != receive.bytes && !binding.takesShortBlocks()) {
      int fingerprint = sideOf(step.to().area()).fingerprintOf(step.to().first(), receive.bytes);
      fault =
          new Fault(
              ErrorKind.COUNT,
              "%s sent %s where this rank expects %s"
                  .formatted(
                      party().nameOf(step.peer()),
                      Checks.amount(fingerprint, receive.length()),
                      Checks.amount(fingerprint, receive.bytes)));
    }
  }

  /** Records a block of a fitted result, and that those before it which had no step are empty. */
  private void fit(int block, long bytes) {
    Blocks fitted = requireNonNull(binding.fitted);
    Datatype type = fitted.span(0).datatype();
    if (bytes > 0 && bytes % type.size() != 0) {
      fault =
          new Fault(
              ErrorKind.TYPE,
              "block " + block + " has " + bytes + " bytes, which are no whole " + type);
    }
    for (int blocks = result.cut.parts(); fittedBlocks <= block; fittedBlocks++) {
      fitted.fit(
          fittedBlocks, blocks, fittedBlocks < block || bytes == 0 ? 0 : bytes / type.size());
    }
    fittedBytes += bytes;
  }

  /** A root that scatters in place has no result. */
  boolean keeps(Slice target) {
    return target.area() != Area.RESULT || result.isUsed();
  }

  @Override
  void copy(Step step) {
    if (!keeps(step.to())) {
      return;
    }
    long bytes = find(step.to(), to).bytes;
    findSource(step.from(), bytes, from);
    if (fillsInOrder) {
      if (from.bytes > bytes) {
        fault =
            new Fault(ErrorKind.TRUNCATE, "this rank's own block does not fit " + binding.fitted);
        return;
      }
      bytes = from.bytes;
      fit(step.to().first(), bytes);
    }
    from.copyTo(0, to, Math.min(bytes, from.bytes), engine);
  }

  @Override
  void reduce(Step step) {
    long bytes = find(step.to(), to).bytes;
    findSource(step.from(), bytes, from);
    findSource(step.with(), bytes, with);
    fault = binding.combiner.apply(from, with, to, plan().reducesEverywhere());
  }

  @Override
  boolean meet(Step step) {
    Meetings own = requireNonNull(meetings);
    if (own.mayShow()) {
      show(own, step);
    }
    return own.hasMet();
  }

  private void show(Meetings own, Step step) {
    Slice shown = step.from();
    Slice hole = step.with();
    if (shown.isEmpty()) {
      own.showNothing();
      return;
    }
    int inlineFlags = findShown(step, from);
    Cut cut = sideOf(shown.area()).cut;
    long start = cut.start(firstShown(step));
    if (inlineFlags != 0) {
      own.showInline(from, start, inlineFlags);
      return;
    }
    boolean holed = !hole.isEmpty() && hole.first() != shown.first() && hole.end() != shown.end();
    long lent = binding.isInPlace && shown.area() == Area.DATA ? 0 : own.exportToLend(from);
    // Results that the peer has read would have to be fetched back for the next call.
    if ((lent == 0 || shown.area() == Area.WORK)
        && !holed
        && !rereadsShown
        && own.showOnTray(from, start)) {
      return;
    }
    long holeStart = holed ? cut.start(hole.first()) - start : from.bytes;
    long holeEnd = holed ? cut.start(hole.end()) - start : from.bytes;
    own.show(from, start, holeStart, holeEnd, lent);
  }

  /** A hole at either end is simply left off. */
  private static int firstShown(Step step) {
    Slice hole = step.with();
    return !hole.isEmpty() && hole.first() == step.from().first()
        ? hole.end()
        : step.from().first();
  }

  /** Sets a place to what a meeting shows, and gives its {@link Meetings#inlineFlags}. */
  int findShown(Step step, Place place) {
    Slice shown = step.from();
    Slice hole = step.with();
    int first = firstShown(step);
    int end = !hole.isEmpty() && hole.end() == shown.end() ? hole.first() : shown.end();
    find(shown.area(), first, Math.max(first, end), place);
    long start = sideOf(shown.area()).cut.start(first);
    return requireNonNull(meetings).inlineFlags(place.bytes, start, end - first == 1);
  }

  @Override
  boolean hasNextPass() {
    return binding.grain > 0 && binding.bytes - data.passStart > passLimit;
  }

  @Override
  boolean nextPass() {
    boolean more = hasNextPass();
    if (more) {
      cutPass(data.passStart + passLimit);
    }
    return more;
  }

  @Override
  boolean mayEnd() {
    if (fillsInOrder && fittedBlocks < result.cut.parts()) {
      fit(result.cut.parts() - 1, 0);
    }
    return !meets || requireNonNull(meetings).mayLeave();
  }

  @Override
  void onGivingUp(boolean hasMeetingAhead, boolean isAtMeeting) {
    if (meets) {
      requireNonNull(meetings).abandon(hasMeetingAhead, isAtMeeting);
      meetings = null;
    }
  }

  @Override
  void cleanUp() {
    super.cleanUp();
    if (scratch != null) {
      engine.pool.release(scratch);
      scratch = null;
    }
    data.land(false);
    if (landing == null) {
      result.land(fault == null);
    }
  }

  @Override
  void forget() {
    if (bytes() > REMEMBERED_BYTES) {
      call.forget();
      binding.clear();
      from.span = null;
      with.span = null;
      to.span = null;
    }
  }
}
