package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.Span;
import io.verbena.Status;
import io.verbena.core.pack.Bulk;
import io.verbena.core.pack.Word;
import io.verbena.spi.Inbox;
import io.verbena.spi.Link;
import io.verbena.spi.Memory;
import io.verbena.spi.Transport;
import org.jspecify.annotations.Nullable;

/** The receiving end of a message. */
final class Receive extends Transfer implements Link.Completion {
  /** Gives a receive its memory once the message's length is known. */
  interface Room {
    /**
     * A span of so many bytes, above zero.
     *
     * @throws OutOfMemoryError with the cause
     */
    Span take(Receive receive, long bytes);
  }

  /** A rank of the job. */
  int source;

  int tag;

  /** The source as the program wrote it; in a collective, the index of its step. */
  int named;

  /** Whether the sender has enough to do, and is not asked to copy half. */
  boolean takesAll;

  /** If set, it takes an object of any length. */
  private @Nullable Room room;

  /** When it was posted, among the receives of its context. */
  long order;

  private @Nullable Matcher matcher;
  private int fingerprint;

  /** The message that a matched probe claimed for it. */
  private @Nullable Arrival claimed;

  private int sender = Communicator.ANY_SOURCE;
  private int senderTag = Communicator.ANY_TAG;
  private long length;
  private int sendId;
  private long takenBytes;

  Receive(Engine engine) {
    super(engine);
  }

  /** Checks and takes the arguments of the program's call. */
  Receive define(PointToPoint on, Span buffer, int source, int tag) {
    communicator = on;
    named = source;
    this.tag = tag;
    require(on.objectionToReceive(source, tag));
    return defineUnchecked(on, buffer, source, tag);
  }

  /** For a source and tag that are known to be right, though the communicator may be closed. */
  Receive defineUnchecked(PointToPoint on, Span buffer, int source, int tag) {
    communicator = on;
    named = source;
    this.tag = tag;
    require(Checks.present(buffer));
    over(buffer);
    aim(on.messages, on.partners.jobRank(source), tag, buffer.fingerprint());
    require(Checks.writable(buffer));
    return this;
  }

  /** The source is a rank of the job. */
  Receive aim(Matcher matcher, int source, int tag, int fingerprint) {
    this.matcher = matcher;
    this.source = source;
    this.tag = tag;
    this.fingerprint = fingerprint;
    return this;
  }

  /** Until it matches it has room for nothing, not even an empty message. */
  void expectObject(Room elastic) {
    room = elastic;
    over(0, -1);
  }

  void claim(Arrival message) {
    claimed = message;
  }

  /** The length of the message that it matched. */
  long length() {
    return length;
  }

  @Override
  String describe() {
    return "receive(" + Checks.pattern(named, tag) + ")";
  }

  @Override
  void prepare() {
    super.prepare();
    if (span != null && mustStage(span)) {
      // From now on only the thread of the span's arena writes to it.
      address = 0;
      landing = landing != null ? landing : new Landing(engine.pool, span);
    }
  }

  private void write(long at, long from, long count) {
    if (landing instanceof Landing held) {
      held.write(at, from, count, length);
    } else if (span != null && count == Long.BYTES && Word.isOne(span)) {
      Word.write(span, Memory.getLong(from));
    } else if (span != null) {
      Bulk.unpack(span, start + at, from, count);
    } else {
      Bulk.copy(from, address + at, count);
    }
  }

  @Override
  void begin() {
    if (source == Communicator.NULL_RANK) {
      sender = Communicator.NULL_RANK;
      senderTag = Communicator.ANY_TAG;
      length = 0;
      complete();
      return;
    }
    Arrival arrival = claimed != null ? claimed : requireNonNull(matcher).post(this);
    if (arrival != null) {
      take(arrival);
    }
  }

  void take(Arrival arrival) {
    claimed = null;
    Peer peer = engine.peer(arrival.source);
    long header = arrival.header;
    int type = arrival.fingerprint;
    if (arrival.payload == null) {
      onOffer(peer, header, type, arrival.sendId, arrival.length, arrival.key, arrival.address);
    } else {
      if (arrival.sendId != Arrival.NO_SEND) {
        peer.tell(Frames.header(Frames.TAKEN, arrival.sendId), arrival.length);
      }
      onWhole(arrival.source, header, type, arrival.payload.address(), arrival.length);
    }
    engine.unexpected.release(arrival);
  }

  /** Notes the message that it matched. If that does not fit, fails and gives false. */
  boolean accept(int from, long header, int type, long messageBytes) {
    sender = from;
    senderTag = Frames.tag(header);
    length = messageBytes;
    return (messageBytes <= bytes && type == fingerprint) || acceptUnlike(type);
  }

  private boolean acceptUnlike(int sent) {
    Fault misfit =
        Collective.isNotice(sent, length)
            ? Collective.FAILED_ELSEWHERE
            : room != null
                ? makeRoom(room, sent)
                : Checks.fit(sent, length, span, fingerprint, bytes);
    if (misfit == null) {
      return true;
    }
    boolean wildcard = source != sender || tag != senderTag;
    String which = wildcard ? " (" + Checks.pattern(senderAsNamed(), senderTag) + ")" : "";
    fail(new Fault(misfit.kind(), misfit.cause() + which));
    return false;
  }

  private @Nullable Fault makeRoom(Room elastic, int sent) {
    if (length == 0 || (sent != fingerprint && sent != Checks.UNTYPED)) {
      String found = Checks.amount(sent, length);
      return new Fault(ErrorKind.TYPE, "the message has " + found + ", but an object is expected");
    }
    try {
      over(elastic.take(this, length), 0, length);
      return null;
    } catch (OutOfMemoryError e) {
      return new Fault(ErrorKind.NO_MEMORY, String.valueOf(e.getMessage()));
    }
  }

  private int senderAsNamed() {
    return source == sender || communicator == null ? named : communicator.partners.rankOf(sender);
  }

  void onWhole(int from, long header, int type, long payload, long messageBytes) {
    if (accept(from, header, type, messageBytes)) {
      write(0, payload, messageBytes);
      complete();
    }
  }

  void expectFragments(long from) {
    enlist();
    position = from;
    unsettled = length;
  }

  void onFragment(long payload, long fragmentBytes) {
    write(position, payload, fragmentBytes);
    position += fragmentBytes;
    settle(fragmentBytes);
  }

  /** Gives how many bytes have come. It {@link #isOneRun}, and must then settle them. */
  int readFrom(Inbox.Payload payload) {
    int count = payload.readInto(array(), offsetOfNext());
    position += count;
    return count;
  }

  /** Takes what it can reach of an offered message, and requests the rest. */
  void onOffer(
      Peer peer,
      long header,
      int type,
      int sendId,
      long messageBytes,
      long remoteKey,
      long remote) {
    if (!accept(peer.rank, header, type, messageBytes) || messageBytes == 0) {
      peer.tell(Frames.header(Frames.TAKEN, sendId), messageBytes);
      if (messageBytes == 0) {
        complete();
      }
      return;
    }
    this.sendId = sendId;
    if (remoteKey != Transport.NO_KEY) {
      joinTrials(peer, length);
    }
    if (goesInFrames) {
      expectFragments(0);
      peer.tell(6, Frames.header(Frames.REQUEST, sendId), enlist(), 0, length, Transport.NO_KEY, 0);
      return;
    }
    long mapped = remote == 0 ? 0 : peer.link.map(remoteKey, remote);
    if (address != 0 && isWorthExposing(peer, mapped, remote)) {
      key = peer.expose(address, length, segment(), Transport.Use.SINK);
    }
    boolean reachable = mapped != 0 || (address != 0 && peer.link.canGet(remoteKey, key));
    boolean shared = key != Transport.NO_KEY && length >= peer.sharedCopyFrom && !takesAll;
    takenBytes = !reachable ? 0 : shared ? ownHalf(peer) : length;
    // The lower rank always copies the front, so data that goes back and forth keeps its cache.
    long takenFrom = engine.rank < peer.rank ? 0 : length - takenBytes;
    expectFragments(takenFrom == 0 ? takenBytes : 0);
    if (takenBytes < length) {
      long requestEnd = position + length - takenBytes;
      peer.tell(
          6, Frames.header(Frames.REQUEST, sendId), enlist(), position, requestEnd, key, address);
    }
    if (mapped != 0) {
      write(takenFrom, mapped + takenFrom, takenBytes);
      onCopied();
    } else if (reachable) {
      peer.link.get(remoteKey, remote + takenFrom, key, address + takenFrom, takenBytes, this);
    }
  }

  /** A sender whose data has no address can only use a mapping, and a key may cost much. */
  private boolean isWorthExposing(Peer peer, long mapped, long remote) {
    return mapped != 0 ? length >= peer.sharedCopyFrom : remote != 0 || peer.link.canMap();
  }

  private long ownHalf(Peer peer) {
    long front = length / 2 & -Memory.CACHE_LINE;
    return engine.rank < peer.rank ? front : length - front;
  }

  @Override
  public void onCopied() {
    partner().tell(Frames.header(Frames.TAKEN, sendId), takenBytes);
    settle(takenBytes);
  }

  @Override
  Peer partner() {
    return engine.peer(sender);
  }

  @Override
  boolean enlistsAtStart() {
    return false;
  }

  /** Whether a matcher holds it. */
  boolean isPosted() {
    return KeyedQueue.holds(this);
  }

  @Override
  void review() {
    if (!isPosted()) {
      if (partner().isLost) {
        fail(faultOfLost(sender));
      }
      return;
    }
    Standing standing = standing();
    Fault objection =
        standing != null
            ? standing.objectionToSource(source)
            : engine.losses.isLost(source) ? faultOfLost(source) : null;
    if (objection != null) {
      requireNonNull(matcher).unpost(this);
      fail(objection);
    }
  }

  @Override
  void withdraw() {
    if (isPosted()) {
      requireNonNull(matcher).unpost(this);
      completeCancelled();
    }
  }

  @Override
  Status fill(Status status) {
    return wasCancelled()
        ? super.fill(status)
        : status.set(senderAsNamed(), senderTag, length, false);
  }
}
