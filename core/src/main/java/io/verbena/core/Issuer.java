package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.Window;

/** Takes an access that the program has defined, checks it, and sends it by the best path. */
final class Issuer {
  /** What the caller does about the access's completion. */
  enum Awaited {
    BY_FLUSH,
    BY_REQUEST,
    NOW
  }

  /** A longer result for a confined arena is waited for, rather than held and copied. */
  private static final long STAGE_LIMIT = 16 << 10;

  /** What an access weighs besides its data. */
  private static final long BASE_LOAD = 1 << 10;

  private final Engine engine;
  private final Origin origin;
  private final Epochs epochs;
  private final DeviceAtomics atomics;
  private final boolean dynamic;
  private final AccessChecks checks = new AccessChecks();
  private final FramePath frames;
  private final MessagePath messages;
  private final LinkPath links;

  Issuer(Origin origin, Epochs epochs, DeviceAtomics atomics) {
    engine = origin.engine;
    this.origin = origin;
    this.epochs = epochs;
    this.atomics = atomics;
    dynamic = origin.parts.flavor(0) == Window.Flavor.DYNAMIC;
    frames = new FramePath();
    messages = new MessagePath();
    links = new LinkPath(engine, frames);
  }

  /** A spare access is recycled; its words stay valid while the lock is held. */
  void issue(Access access, Awaited awaited) {
    // Each wait lets other threads and other ranks change what was checked.
    boolean ready = false;
    while (!ready) {
      ready = check(access, awaited);
    }
    epochs.wasUsed = true;
    Target target = access.target;
    Region region = access.region;
    if (target == null || region == null || access.bytes == 0) {
      access.words[0] = 0;
      endAtOnce(access, awaited);
    } else if (region.mapped() != 0
        && (!access.accumulates() || (atomics.areWithProcessors && target.control != 0))) {
      DirectPath.run(access, region, target.control);
      endAtOnce(access, awaited);
    } else {
      send(access, target, region, awaited);
    }
  }

  private void endAtOnce(Access access, Awaited awaited) {
    if (awaited == Awaited.BY_REQUEST) {
      access.markDone();
    } else {
      origin.recycle(access);
    }
  }

  /** Throws if it is wrong. Gives false if it had to wait for something. */
  private boolean check(Access access, Awaited awaited) {
    access.require(epochs.objectionToAccess(access.rank, awaited == Awaited.BY_REQUEST));
    checks.checkBuffers(access);
    access.guard(access.expected);
    access.guard(access.data);
    access.guard(access.result);
    if (access.rank == Communicator.NULL_RANK || (dynamic && access.bytes == 0)) {
      return true;
    }
    if (origin.isOverloaded()) {
      origin.awaitRoom();
      return false;
    }
    Target target = origin.target(access.rank);
    long lowest = checks.lowest(access, target);
    Region region = target.regionAt(lowest);
    if (region == null) {
      lookUp(access, target, lowest);
      return false;
    }
    checks.checkRange(access, target, region, dynamic);
    if (access.accumulates()
        && access.bytes > 0
        && !atomics.areWithProcessors
        && !atomics.canDo(access, region)) {
      atomics.awaitProcessors(access.describe());
      return false;
    }
    access.target = target;
    return true;
  }

  private void lookUp(Access access, Target target, long displacement) {
    if (!dynamic) {
      throw access.refuse(
          ErrorKind.CLOSED, "rank " + target.rank + " has closed the arena of its part");
    }
    Access question = origin.open(access.call, target);
    question.define(access.call, Access.Kind.LOOK_UP, access.rank, access.displacement);
    question.ask(target.rank, WindowFrames.LOOK_UP, displacement, 0);
    question.endPart();
    origin.finish(question);
    if (question.received == 0) {
      throw access.refuse(
          ErrorKind.RANGE,
          "rank " + target.rank + " has nothing attached at displacement " + displacement);
    }
  }

  /** A confined arena cannot close during its thread's call, but can at any time after it. */
  private void send(Access access, Target target, Region region, Awaited awaited) {
    boolean confinedResult = access.result != null && engine.lifetimes.isConfined(access.result);
    boolean confinedData = access.data != null && engine.lifetimes.isConfined(access.data);
    if (confinedResult && awaited == Awaited.BY_FLUSH && access.bytes <= STAGE_LIMIT) {
      access.stage = engine.borrow(access.bytes, access);
      confinedResult = false;
    }
    access.path = pathFor(access, target.peer(), region);
    access.load = BASE_LOAD + Math.min(access.bytes, AccessPath.AHEAD);
    access.launchPrepared();
    boolean waits = true;
    try {
      issueAll(access, target, region);
      waits = awaited == Awaited.NOW || confinedResult || (confinedData && access.holdsData);
    } finally {
      access.data = access.holdsData ? access.data : null;
      access.owner = waits || awaited == Awaited.BY_REQUEST ? null : origin;
      access.endPart();
      if (waits) {
        engine.waiting.finish(access, 1);
      }
    }
    if (awaited == Awaited.BY_REQUEST) {
      target.peer().link.flush(true);
    } else if (waits) {
      origin.finish(access);
    }
  }

  private AccessPath pathFor(Access access, Peer peer, Region region) {
    if (access.accumulates()) {
      return atomics.areWithProcessors ? frames : atomics;
    }
    if (links.adopt(access, peer, region)) {
      return links;
    }
    return access.shape == null && access.bytes > peer.fragment / 2 ? messages : frames;
  }

  /** Waiting here, not in a queue, keeps the accumulates of a thread in order. */
  private void issueAll(Access access, Target target, Region region) {
    while (access.issued < access.bytes) {
      if (!requireNonNull(access.path).step(access, target, region)) {
        awaitStep(access, target, region);
      }
      access.require(access.fault);
    }
  }

  private void awaitStep(Access access, Target target, Region region) {
    long before = access.issued;
    engine.waiting.await(
        () ->
            access.fault != null
                || access.issued != before
                || requireNonNull(access.path).step(access, target, region),
        Waiting.FOREVER);
  }
}
