package io.verbena.core;

import io.verbena.ErrorKind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives out this rank's context ids. Each rank picks its own for a new communicator and tells the
 * others, so no agreement is needed, and any number can be made at once.
 */
final class Contexts {
  static final int WORLD_MESSAGES = 0;

  /** The data of large puts, and of large gets, matched by their order alone. */
  static final int PUTS = 2;

  static final int GETS = 3;

  private static final char SELF = 4;

  /** Each communicator takes two: its messages, and one more, its collectives. */
  private static final int END = 1 << 16;

  static final int MAX_COMMUNICATORS = END / 2 - 3;

  /** An id rests while so many are given out, in case a message that nobody wants is on its way. */
  private static final int REST = 64;

  final Retainers retainers = new Retainers();

  private final Engine engine;
  private final ArrayDeque<Context> retired = new ArrayDeque<>();
  private int next = SELF + 2;
  private @Nullable CoreCommunicator self;

  Contexts(Engine engine) {
    this.engine = engine;
  }

  /** Null if all are in use. */
  @Nullable Context allocate() {
    Context free = tryToAllocate();
    if (free != null) {
      return free;
    }
    retainers.collect();
    return tryToAllocate();
  }

  private @Nullable Context tryToAllocate() {
    for (int left = retired.size() - (next < END ? REST : 0); left > 0; left--) {
      Context old = retired.removeFirst();
      if (!old.messages.isAwaiting()) {
        engine.clearMatcher(old.id);
        engine.clearMatcher(old.id + 1);
        return new Context(engine, old.id);
      }
      retired.addLast(old);
    }
    if (next == END) {
      return null;
    }
    next += 2;
    return new Context(engine, next - 2);
  }

  Fault shortageAt(int peer) {
    return new Fault(
        ErrorKind.NO_MEMORY,
        "%s has %d communicators, which is the limit: close some"
            .formatted(engine.circles.nameOf(peer), MAX_COMMUNICATORS));
  }

  /** The latest with that id, which may be retired; or null. */
  @Nullable Context find(int id) {
    return id >= 0 && id < next ? engine.matcher(id | 1).context : null;
  }

  List<Standing> standings() {
    List<Standing> all = new ArrayList<>();
    for (int id = 0; id < next; id += 2) {
      Context context = find(id);
      if (context != null) {
        all.add(context.standing);
      }
    }
    return all;
  }

  void retire(Context context) {
    retired.addLast(context);
  }

  @Nullable CoreCommunicator selfIfUsed() {
    return self;
  }

  CoreCommunicator self() {
    if (self == null) {
      Roster alone = new Roster(engine, new int[] {engine.rank}, new char[] {SELF});
      self = CoreCommunicator.builtIn("self", new Context(engine, SELF), alone);
    }
    return self;
  }
}
