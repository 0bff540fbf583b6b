package io.verbena.profile;

import io.verbena.stalls.CallSite;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One thread's stay in the library. Calls nest when a file makes them, or a callback does, and only
 * the outermost is timed. For that thread; the ledger reads an open visit under its own lock.
 */
final class Visit {
  static final int NO_PEER = -1;

  final Thread thread = Thread.currentThread();
  String call = "";
  long start;
  int peer;

  private final Visits visits;

  /** The threads that run a file's requests work beside the program, and keep nobody waiting. */
  private final boolean isBackground = thread.getName().equals("verbena-file");

  private int depth;
  private int fileDepth;
  private long bytes;
  private long[] parts = new long[1];
  private int partCount;
  private Events.@Nullable Call event;

  Visit(Visits visits) {
    this.visits = visits;
  }

  /** The program's innermost line among these frames, or nothing. */
  static String lineIn(Stream<StackTraceElement> frames) {
    return frames
        .filter(CallSite::isInProgram)
        .findFirst()
        .map(frame -> new CallSite(frame, null).place().substring(" at ".length()))
        .orElse("");
  }

  static String currentLine() {
    return StackWalker.getInstance()
        .walk(frames -> lineIn(frames.map(StackWalker.StackFrame::toStackTraceElement)));
  }

  /** Gives the time. */
  long enter(String name, int named) {
    partCount = 0;
    if (depth++ > 0 || isBackground) {
      return System.nanoTime();
    }
    call = name;
    peer = named;
    bytes = 0;
    Events.Call begun = new Events.Call();
    if (begun.isEnabled()) {
      begun.begin();
      event = begun;
    }
    start = System.nanoTime();
    visits.ledger().enter(this);
    return start;
  }

  void leave() {
    if (--depth > 0 || isBackground) {
      return;
    }
    Ledger ledger = visits.ledger();
    long unplaced = ledger.leave(this, System.nanoTime(), bytes);
    Events.Call ended = event;
    if (ended != null) {
      event = null;
      ended.rank = ledger.rank;
      ended.call = call;
      ended.peer = peer;
      ended.bytes = bytes;
      ended.commit();
    }
    if (unplaced > 0) {
      ledger.place(call, currentLine(), unplaced);
    }
  }

  /** The call has come to wait for that world rank. */
  void waitFor(int rank) {
    if (depth == 1) {
      peer = rank;
    }
  }

  void enterFile(String name) {
    fileDepth++;
    enter(name, NO_PEER);
  }

  void leaveFile() {
    fileDepth--;
    leave();
  }

  /** Whether the innermost call is the program's, and not one that a file makes for it. */
  boolean isPrograms() {
    return fileDepth == 0 && !isBackground;
  }

  boolean keepsProgramWaiting() {
    return !isBackground;
  }

  void carry(long size) {
    if (fileDepth > 0 && depth == 1) {
      bytes += size;
      visits.ledger().add(Transfer.of(Kind.FILES, size));
    } else if (depth > 0) {
      parts = partCount < parts.length ? parts : Arrays.copyOf(parts, 2 * partCount);
      parts[partCount++] = size;
    }
  }

  /** The sizes of the objects that the innermost call has encoded. */
  long[] parts() {
    return Arrays.copyOf(parts, partCount);
  }

  /** Whether that is the one call that the thread is in. */
  boolean isIn(String name) {
    return depth == 1 && call.equals(name);
  }

  void count(long size) {
    bytes += size;
  }
}
