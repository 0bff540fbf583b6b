package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Communicator;
import io.verbena.Span;
import io.verbena.Status;
import io.verbena.core.pack.Packer;
import io.verbena.spi.Link;
import io.verbena.spi.Memory;
import io.verbena.spi.Transport;
import org.jspecify.annotations.Nullable;

/** The receiving end of a message. */
final class Receive extends Transfer implements Link.Completion {
  int source;
  int tag;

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
  Receive define(Matcher matcher, Span buffer, int source, int tag) {
    over(buffer);
    aim(matcher, source, tag, buffer.fingerprint());
    require(Checks.source(source, tag, engine.size));
    require(Checks.writable(buffer));
    return this;
  }

  Receive aim(Matcher matcher, int source, int tag, int fingerprint) {
    this.matcher = matcher;
    this.source = source;
    this.tag = tag;
    this.fingerprint = fingerprint;
    return this;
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
    return "receive(" + Checks.pattern(source, tag) + ")";
  }

  @Override
  void prepare() {
    super.prepare();
    if (span != null && mustStage(span)) {
      divert(span);
    }
  }

  /** From now on only the thread of its span's arena writes to the span. */
  Landing divert(Span confined) {
    address = 0;
    return landingFor(confined);
  }

  private void write(long at, long from, long count) {
    if (landing != null) {
      landing.write(at, from, count, length);
    } else if (span != null) {
      Packer.unpack(span, start + at, from, count);
    } else {
      Memory.copy(from, address + at, count);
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
    if (arrival.payload == null) {
      onOffer(peer, arrival.header, arrival.sendId, arrival.length, arrival.key, arrival.address);
    } else {
      if (arrival.sendId != Arrival.NO_SEND) {
        peer.tell(Frames.header(Frames.TAKEN, arrival.sendId), arrival.length);
      }
      onWhole(arrival.source, arrival.header, arrival.payload.address(), arrival.length);
    }
    engine.unexpected.release(arrival);
  }

  /** Notes the message that it matched. If that does not fit, fails and gives false. */
  boolean accept(int from, long header, long messageBytes) {
    sender = from;
    senderTag = Frames.tag(header);
    length = messageBytes;
    return (messageBytes <= bytes && Frames.fingerprint(header) == fingerprint)
        || acceptUnlike(Frames.fingerprint(header));
  }

  private boolean acceptUnlike(int sent) {
    Fault misfit = Checks.fit(sent, length, span, fingerprint, bytes);
    if (misfit == null) {
      return true;
    }
    boolean wildcard = source != sender || tag != senderTag;
    String which = wildcard ? " (" + Checks.pattern(sender, senderTag) + ")" : "";
    fail(new Fault(misfit.kind(), misfit.cause() + which));
    return false;
  }

  void onWhole(int from, long header, long payload, long messageBytes) {
    if (accept(from, header, messageBytes)) {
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

  /** Takes what it can reach of an offered message, and requests the rest. */
  void onOffer(Peer peer, long header, int sendId, long messageBytes, long remoteKey, long remote) {
    if (!accept(peer.rank, header, messageBytes) || messageBytes == 0) {
      peer.tell(Frames.header(Frames.TAKEN, sendId), messageBytes);
      if (messageBytes == 0) {
        complete();
      }
      return;
    }
    this.sendId = sendId;
    long mapped = remote == 0 ? 0 : peer.link.map(remoteKey, remote);
    if (address != 0 && isWorthExposing(peer, mapped, remote)) {
      key = peer.expose(address, length, segment(), Transport.Use.SINK);
    }
    boolean reachable = mapped != 0 || (address != 0 && peer.link.canGet(remoteKey, key));
    boolean shared = key != Transport.NO_KEY && length >= peer.sharedCopyFrom;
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
  boolean isPosted() {
    return KeyedQueue.holds(this);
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
    return wasCancelled() ? super.fill(status) : status.set(sender, senderTag, length, false);
  }
}
