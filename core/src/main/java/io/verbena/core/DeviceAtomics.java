package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Datatype;
import io.verbena.Op;
import io.verbena.Window;
import io.verbena.spi.Link;
import io.verbena.spi.Memory;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides who does a window's accumulates. A device's atomics need nothing of the target, but know
 * only one LONG at a time, and are not atomic against a processor's. So if every rank can reach
 * every part by them, the window starts on the device, and moves to the processors for good when it
 * meets an access that the device cannot do:
 *
 * <ol>
 *   <li>A rank that needs the processors asks the first rank that lives, and waits.
 *   <li>That one tells all ranks to stop. Each answers when its own atomics are done.
 *   <li>It answers those who have asked, and those who ask later.
 * </ol>
 */
final class DeviceAtomics implements AccessPath, Operation.Owner {
  private record Asker(Peer peer, int accessId) {}

  /** The route for the words of the locks, which stay with the device; or null. */
  final @Nullable Route route;

  /** Whether this rank knows that no device touches the parts. */
  boolean areWithProcessors;

  private final Engine engine;
  private final Origin origin;
  private final List<Asker> askers = new ArrayList<>();
  private boolean mayUseDevice;

  /**
   * @param offered the route on which this rank could do atomics
   */
  DeviceAtomics(Origin origin, @Nullable Route offered) {
    engine = origin.engine;
    this.origin = origin;
    PartTable parts = origin.parts;
    route = offered != null && parts.hasAtomicsOnControls(offered) ? offered : null;
    mayUseDevice =
        route != null && parts.flavor(0) != Window.Flavor.DYNAMIC && parts.hasKeysForParts(route);
    areWithProcessors = !mayUseDevice;
  }

  Link linkTo(int rank) {
    return requireNonNull(route).transport().link(origin.ranks.jobRank(rank));
  }

  boolean canDo(Access access, Region region) {
    return mayUseDevice
        && Combining.BASES.get(access.base) == Datatype.LONG
        && access.bytes == Long.BYTES
        && (region.address() + access.offset) % Long.BYTES == 0
        && (access.kind == Access.Kind.SWAP || access.op == Op.SUM || access.op == Op.NO_OP);
  }

  @Override
  public boolean step(Access access, Target target, Region region) {
    long operands = engine.scratch();
    Memory.putLong(operands, 0);
    if (access.op != Op.NO_OP) {
      access.read(0, operands, Long.BYTES);
    }
    Link link = linkTo(target.rank);
    long key = origin.parts.key(target.rank, route);
    long remote = region.address() + access.offset;
    long first = Memory.getLong(operands);
    access.issued = Long.BYTES;
    access.addPart();
    if (access.kind == Access.Kind.SWAP) {
      link.compareAndSwap(key, remote, first, Memory.getLong(operands + Long.BYTES), access);
    } else {
      link.fetchAndAdd(key, remote, first, access);
    }
    link.defer();
    return true;
  }

  /** It may come back without them, if the rank that it has asked is lost. */
  void awaitProcessors(String call) {
    int first = 0;
    while (origin.isLost(first)) {
      first++;
    }
    Access question = origin.open(call, null);
    question.ask(first, WindowFrames.ASK_FOR_PROCESSORS, 0, 0);
    question.endPart();
    engine.waiting.finish(question, 1);
    areWithProcessors |= question.fault == null;
    origin.recycle(question);
  }

  void onAsked(Peer peer, int accessId) {
    if (areWithProcessors) {
      WindowFrames.answerEmpty(peer, accessId);
      return;
    }
    askers.add(new Asker(peer, accessId));
    if (askers.size() == 1) {
      Access round = origin.open("accumulate()", null);
      round.owner = this;
      for (int rank = 0; rank < origin.size; rank++) {
        origin.askIfAlive(round, rank, WindowFrames.STOP_DEVICE, 0, 0);
      }
      round.endPart();
    }
  }

  void onStop(Peer peer, int accessId) {
    mayUseDevice = false;
    origin.queueAtAll(origin.openFor(peer, accessId, null), Access.Turn.COMPLETE);
  }

  @Override
  public void onDone(Operation round) {
    if (engine.downBecause == null) {
      areWithProcessors = true;
      askers.forEach(asker -> WindowFrames.answerEmpty(asker.peer(), asker.accessId()));
    }
    askers.clear();
  }
}
