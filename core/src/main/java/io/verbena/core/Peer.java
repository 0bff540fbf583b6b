package io.verbena.core;

import io.verbena.Span;
import io.verbena.core.pack.Packer;
import io.verbena.spi.Link;
import io.verbena.spi.Memory;
import org.jspecify.annotations.Nullable;

/**
 * This rank's dealings with one other: the link, and what waits for room on it. Nothing overtakes
 * the backlog, which keeps messages in order. Requested data goes only when the backlog is empty,
 * so that a long message delays nothing else.
 */
final class Peer extends Node {
  /** A control frame that found the link full. */
  private static final class Note extends Node {
    final long[] words = new long[6];
    int count;
  }

  final int rank;
  final Link link;

  /** The largest eager message; negative while the peer throttles this rank. */
  long eagerLimit;

  /** The largest that also fits one frame. */
  long wholeLimit;

  boolean toldToThrottle;

  /** Where the rest of the peer's current eager message goes; both null to drop it. */
  @Nullable Receive filling;

  @Nullable Arrival assembling;
  long assembled;

  private final Engine engine;
  private final Fifo<Node> backlog = new Fifo<>();
  private final Fifo<Send> streams = new Fifo<>();
  private final Spares<Note> spareNotes = new Spares<>();

  Peer(Engine engine, int rank, Link link) {
    this.engine = engine;
    this.rank = rank;
    this.link = link;
    setThrottled(false);
  }

  void setThrottled(boolean throttled) {
    eagerLimit = throttled ? -1 : engine.eagerLimit;
    wholeLimit = Math.min(eagerLimit, engine.eagerFragment);
  }

  /** The fast path: sends a small message at once, with no operation, if nothing is in the way. */
  boolean trySend(long envelope, Span data, boolean nonblocking) {
    long bytes = data.bytes();
    if (bytes > wholeLimit || !backlog.isEmpty()) {
      return false;
    }
    long frame = link.claim(Frames.HEADER + (int) bytes);
    if (frame == Link.FULL) {
      return false;
    }
    Packer.pack(data, 0, frame + Frames.HEADER, bytes);
    Memory.putLong(frame, envelope);
    link.commit();
    link.flush(nonblocking);
    return true;
  }

  /**
   * The fast path: takes the peer's next frame, with no operation, if it is a whole message with
   * this very envelope and fits. Gives its length, or -1.
   */
  long tryReceive(long envelope, Span buffer) {
    long frame = link.peek();
    if (frame == 0 || Memory.getLong(frame) != envelope) {
      return -1;
    }
    int length = link.peekedBytes() - Frames.HEADER;
    if (length > buffer.bytes()) {
      return -1;
    }
    Packer.unpack(buffer, 0, frame + Frames.HEADER, length);
    link.consume();
    return length;
  }

  void submit(Send send) {
    if (backlog.isEmpty() && send.open(this)) {
      link.flush(send.outlivesCall);
    } else {
      backlog.add(send);
      engine.schedule(this);
    }
  }

  /** Takes a send out of the backlog, and tells whether it was there. */
  boolean unqueue(Send send) {
    boolean queued = send.fifo == backlog;
    if (queued) {
      backlog.remove(send);
    }
    return queued;
  }

  void stream(Send send) {
    streams.add(send);
    engine.schedule(this);
  }

  /** Sends a short control frame, now or as soon as there is room. */
  void tell(long header, long word) {
    tell(2, header, word, 0, 0, 0, 0);
  }

  void tell(int words, long header, long a, long b, long c, long d, long e) {
    if (backlog.isEmpty() && write(words, header, a, b, c, d, e)) {
      link.flush(false);
      return;
    }
    Note note = spareNotes.take();
    if (note == null) {
      note = new Note();
    }
    note.count = words;
    note.words[0] = header;
    note.words[1] = a;
    note.words[2] = b;
    note.words[3] = c;
    note.words[4] = d;
    note.words[5] = e;
    backlog.add(note);
    engine.schedule(this);
  }

  /** Writes a frame of two words, or else of six. Gives false if the link is full. */
  boolean write(int words, long header, long a, long b, long c, long d, long e) {
    long frame = link.claim((words == 2 ? 2 : 6) * Long.BYTES);
    if (frame == Link.FULL) {
      return false;
    }
    Memory.putLong(frame, header);
    Memory.putLong(Frames.word(frame, 1), a);
    if (words > 2) {
      Memory.putLong(Frames.word(frame, 2), b);
      Memory.putLong(Frames.word(frame, 3), c);
      Memory.putLong(Frames.word(frame, 4), d);
      Memory.putLong(Frames.word(frame, 5), e);
    }
    link.commit();
    return true;
  }

  /** Writes what the link has room for, and tells whether nothing is left. */
  boolean pump() {
    int finished = 0;
    Node first;
    while ((first = backlog.first()) != null && push(first)) {
      finished++;
    }
    Send stream;
    while (first == null && (stream = streams.first()) != null && stream.stream(this)) {
      finished++;
    }
    if (finished > 0) {
      engine.moved += finished;
      link.flush(false);
    }
    return backlog.isEmpty() && streams.isEmpty();
  }

  private boolean push(Node first) {
    if (first instanceof Send send) {
      return send.open(this);
    }
    Note note = (Note) first;
    long[] words = note.words;
    if (!write(note.count, words[0], words[1], words[2], words[3], words[4], words[5])) {
      return false;
    }
    backlog.remove(note);
    spareNotes.give(note);
    return true;
  }
}
