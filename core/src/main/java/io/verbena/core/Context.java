package io.verbena.core;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One communicator's share of the engine, which lasts until it and all that use it have ended. */
final class Context {
  static final int BOARD_TAG = -2;

  /** The context of its messages. That of its collectives is the next. */
  final int id;

  final Matcher messages;
  final Matcher collectives;
  final Standing standing;
  final CallLog calls;

  /** Ranks may start persistent collectives in any order, so those have a log of their own. */
  final CallLog prepared;

  /** All ranks of its communicator, once that has had a collective. */
  @Nullable Roster roster;

  @Nullable Board board;

  private final Engine engine;
  private List<Circle> circles = List.of();
  private int users = 1;

  Context(Engine engine, int id) {
    this.engine = engine;
    this.id = id;
    messages = engine.matcher(id);
    collectives = engine.matcher(id + 1);
    collectives.context = this;
    standing = new Standing(engine, this);
    calls = new CallLog(engine, this, false);
    prepared = new CallLog(engine, this, true);
  }

  /** For a collective among some of the ranks, which the program has given a tag. */
  static int tagOfGroup(int tag) {
    return BOARD_TAG - 1 - tag % (Integer.MAX_VALUE - 1);
  }

  /**
   * Called once, with the lock. It keeps the circles behind the ranks open for as long as it lasts.
   */
  void adopt(CoreCommunicator made) {
    standing.adopt(made);
    if (engine.circles.wereAny()) {
      circles = engine.circles.behind(standing.everyone());
      circles.forEach(circle -> circle.users++);
    }
  }

  boolean isRetired() {
    return users == 0;
  }

  void retain() {
    users++;
  }

  void release() {
    if (--users == 0) {
      if (board != null) {
        engine.boards.retire(board);
      }
      for (Circle circle : circles) {
        circle.users--;
      }
      circles = List.of();
      engine.contexts.retire(this);
    }
  }
}
