package io.verbena.core;

import io.verbena.Span;
import io.verbena.core.pack.Bulk;
import io.verbena.core.pack.Word;
import io.verbena.layer.Connection;
import io.verbena.memreg.BufferPool;
import io.verbena.spi.Link;
import io.verbena.spi.Memory;
import io.verbena.spi.Transport;
import java.lang.foreign.MemorySegment;
import org.agrona.collections.IntArrayList;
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

  /** A whole frame that found the link full. */
  private static final class Parcel extends Node {
    final BufferPool.Buffer frame;
    final int bytes;

    Parcel(BufferPool.Buffer frame, int bytes) {
      this.frame = frame;
      this.bytes = bytes;
    }
  }

  final int rank;
  Link link;

  /** Null for this rank itself, and for a peer that has left. */
  @Nullable Route route;

  final int fragment;

  /** Smaller, so that the peer starts copying a short message sooner. */
  final int eagerFragment;

  final long exposedEagerLimit;
  final long sharedCopyFrom;

  /** Null unless this rank is the one to choose how long messages go. */
  final @Nullable Trials trials;

  /** The largest eager message; negative while the peer throttles this rank. */
  long eagerLimit;

  /** The largest that also fits one frame. */
  long wholeLimit;

  boolean toldToThrottle;

  /** Once it is, nothing that it says counts, and what is said to it goes nowhere. */
  boolean isLost;

  /** The start of a {@link Letter} whose rest is on its way. */
  @Nullable IntArrayList letter;

  /** Where the rest of the peer's current eager message goes; both null to drop it. */
  @Nullable Receive filling;

  @Nullable Arrival assembling;
  long assembled;

  private final Engine engine;
  private final long usualEagerLimit;
  private final Fifo<Node> backlog = new Fifo<>();
  private final Fifo<Send> streams = new Fifo<>();
  private final Spares<Note> spareNotes = new Spares<>();

  /**
   * @param chosenLimit the setting for the largest eager message, or zero
   */
  Peer(Engine engine, int rank, @Nullable Route route, Link link, long chosenLimit) {
    this.engine = engine;
    this.rank = rank;
    this.route = route;
    this.link = link;
    Transport.Thresholds thresholds =
        route == null ? Loopback.THRESHOLDS : route.transport().thresholds();
    fragment = thresholds.fragment();
    eagerFragment = fragment / 2;
    usualEagerLimit = chosenLimit != 0 ? chosenLimit : thresholds.eager();
    exposedEagerLimit = chosenLimit != 0 ? chosenLimit : thresholds.exposedEager();
    sharedCopyFrom = thresholds.sharedCopy();
    trials = link.canMap() && engine.rank < rank ? new Trials() : null;
    setThrottled(false);
  }

  /** No send is eager from now on, so each stays pending until it is reviewed. */
  void cutOff(Link sink) {
    isLost = true;
    setThrottled(true);
    hangUp(sink);
  }

  /** Its transport is closing. */
  void sever(Link sink) {
    route = null;
    hangUp(sink);
  }

  private void hangUp(Link sink) {
    link = sink;
    filling = null;
    if (assembling != null) {
      engine.unexpected.release(assembling);
      assembling = null;
    }
  }

  void setThrottled(boolean throttled) {
    eagerLimit = throttled ? -1 : usualEagerLimit;
    wholeLimit = Math.min(eagerLimit, eagerFragment);
  }

  Connection describe() {
    String transport = route == null ? "none" : route.name();
    return new Connection(transport, usualEagerLimit, exposedEagerLimit, fragment);
  }

  boolean isThrottled() {
    return eagerLimit < 0;
  }

  /** As {@link Transport#expose}, on the transport that reaches this peer. */
  long expose(long address, long bytes, @Nullable MemorySegment owner, Transport.Use use) {
    return route == null ? Transport.NO_KEY : route.transport().expose(address, bytes, owner, use);
  }

  void conceal(long key) {
    if (route != null && key != Transport.NO_KEY) {
      route.transport().conceal(key);
    }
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
    if (Word.isOne(data)) {
      Memory.putLong(frame + Frames.HEADER, Word.read(data));
    } else {
      Bulk.pack(data, 0, frame + Frames.HEADER, bytes);
    }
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
    long frame = peek();
    if (frame == 0 || Memory.getLong(frame) != envelope) {
      return -1;
    }
    int length = link.peekedBytes() - Frames.HEADER;
    if (length > buffer.bytes()) {
      return -1;
    }
    if (length == Long.BYTES && Word.isOne(buffer)) {
      Word.write(buffer, Memory.getLong(frame + Frames.HEADER));
    } else {
      Bulk.unpack(buffer, 0, frame + Frames.HEADER, length);
    }
    link.consume();
    return length;
  }

  private long peek() {
    return engine.waiting.isCrowded() ? link.peekInTurns() : link.peek();
  }

  /** The fast path of a collective's send. */
  boolean trySend(long envelope, Place data) {
    long frame =
        data.bytes > wholeLimit || !backlog.isEmpty()
            ? Link.FULL
            : link.claim(Frames.HEADER + (int) data.bytes);
    if (frame == Link.FULL) {
      return false;
    }
    data.read(0, frame + Frames.HEADER, data.bytes);
    Memory.putLong(frame, envelope);
    link.commit();
    link.flush(false);
    return true;
  }

  /** The fast path of a collective's receive, whose message must fill the place. */
  boolean tryReceive(long envelope, Place buffer) {
    long frame = buffer.bytes > eagerFragment ? 0 : peek();
    if (frame == 0
        || Memory.getLong(frame) != envelope
        || link.peekedBytes() != Frames.HEADER + buffer.bytes) {
      return false;
    }
    buffer.write(0, frame + Frames.HEADER, buffer.bytes);
    link.consume();
    return true;
  }

  void submit(Send send) {
    if (backlog.isEmpty() && send.open(this)) {
      link.flush(send.outlivesCall);
    } else {
      backlog.add(send);
      engine.schedule(this);
    }
  }

  /** Whether a send waits in the backlog. */
  boolean holds(Send send) {
    return send.fifo == backlog;
  }

  /** Takes a send out of the backlog, and tells whether it was there. */
  boolean unqueue(Send send) {
    boolean queued = holds(send);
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

  /** Room for a frame that cannot wait: in the link, or else in the backlog. Then dispatch it. */
  long reserve(int bytes) {
    long frame = backlog.isEmpty() ? link.claim(bytes) : Link.FULL;
    if (frame != Link.FULL) {
      return frame;
    }
    Parcel parcel = new Parcel(engine.pool.take(bytes), bytes);
    backlog.add(parcel);
    engine.schedule(this);
    return parcel.frame.address();
  }

  void dispatch() {
    if (backlog.isEmpty()) {
      link.commit();
      link.flush(true);
    }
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
    if (first instanceof Parcel parcel) {
      return pushParcel(parcel);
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

  private boolean pushParcel(Parcel parcel) {
    long frame = link.claim(parcel.bytes);
    if (frame == Link.FULL) {
      return false;
    }
    Memory.copy(parcel.frame.address(), frame, parcel.bytes);
    link.commit();
    backlog.remove(parcel);
    engine.pool.release(parcel.frame);
    return true;
  }
}
