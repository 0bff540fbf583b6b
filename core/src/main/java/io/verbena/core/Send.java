package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Communicator;
import io.verbena.SendMode;
import io.verbena.Span;
import io.verbena.Status;
import io.verbena.core.pack.Bulk;
import io.verbena.core.pack.Packer;
import io.verbena.memreg.BufferPool;
import io.verbena.objects.ObjectFormat;
import io.verbena.spi.Link;
import io.verbena.spi.Memory;
import io.verbena.spi.Transport;
import org.jspecify.annotations.Nullable;

/**
 * The sending end of a message. A small one goes eagerly, in one frame or a few. A large one is
 * offered; the receive then takes what it can reach, and requests the rest.
 */
final class Send extends Transfer implements Link.Completion {
  /** So many fragments at a time, so that a long message leaves room to receive. */
  private static final int STREAM_BURST = 8;

  /** Whether its data may be overwritten while it is in flight. */
  boolean copiesData;

  private int destination;

  /** The destination as the program wrote it. */
  private int named;

  private long envelope;
  private int fingerprint;
  private SendMode mode = SendMode.STANDARD;
  private @Nullable Peer peer;
  private BufferPool.@Nullable Buffer copy;
  private boolean unmatched;
  private int receiveId;
  private long end;

  Send(Engine engine) {
    super(engine);
  }

  /** Checks and takes the arguments of the program's call. */
  Send define(PointToPoint on, Span data, int destination, int tag, SendMode mode) {
    communicator = on;
    named = destination;
    envelope = Frames.envelope(0, tag, 0);
    require(Checks.present(data));
    over(data);
    require(on.objectionToSend(destination, tag));
    int context = destination < 0 ? 0 : on.contexts[destination];
    aim(on.partners.jobRank(destination), context, tag, data.fingerprint());
    this.mode = requireNonNull(mode, "mode");
    return this;
  }

  /** Marks the data that it was defined with as an encoded object. */
  Send asObject() {
    fingerprint = Checks.OBJECT;
    envelope = Frames.envelope(Frames.context(envelope), Frames.tag(envelope), fingerprint);
    return this;
  }

  /** The destination is a rank of the job. */
  Send aim(int destination, int context, int tag, int fingerprint) {
    this.destination = destination;
    this.fingerprint = fingerprint;
    envelope = Frames.envelope(context, tag, fingerprint);
    mode = SendMode.STANDARD;
    return this;
  }

  /** Makes it a standard send of the same message as another. */
  Send aimLike(Send other) {
    communicator = other.communicator;
    long header = other.envelope;
    return aim(other.destination, Frames.context(header), Frames.tag(header), other.fingerprint);
  }

  int destination() {
    return destination;
  }

  /** Makes the next run send a copy of its span, taken now. */
  void copyData() {
    copyInto(engine.borrow(bytes, this));
  }

  /** The same, with a buffer that it takes over. */
  void copyInto(BufferPool.Buffer buffer) {
    copy = buffer;
    address = buffer.address();
    Packer.pack(requireNonNull(span), start, address, bytes);
  }

  private void read(long from, long to, long length) {
    if (span != null && copy == null) {
      Bulk.pack(span, start + from, to, length);
    } else {
      Bulk.copy(address + from, to, length);
    }
  }

  @Override
  String describe() {
    return describe(named, Frames.tag(envelope));
  }

  static String describe(int destination, int tag) {
    return "send(destination=" + Checks.rankName(destination) + ", tag=" + tag + ")";
  }

  @Override
  void prepare() {
    super.prepare();
    Span data = requireNonNull(span);
    if (destination == Communicator.NULL_RANK) {
      return;
    }
    if (mode == SendMode.BUFFERED) {
      engine.bufferedSends.send(data, this);
    } else if (copiesData || mustStage(data)) {
      copyData();
    }
  }

  @Override
  void begin() {
    if (mode == SendMode.BUFFERED || destination == Communicator.NULL_RANK) {
      complete();
      return;
    }
    position = 0;
    end = 0;
    unsettled = bytes;
    peer = engine.peer(destination);
    peer.submit(this);
  }

  /** Writes the message's first frames. Gives false if the link is full, to be called again. */
  boolean open(Peer to) {
    if (position > 0) {
      return sendFragments(to);
    }
    if (bytes > to.eagerLimit) {
      return offer(to);
    }
    if (mode == SendMode.SYNCHRONOUS) {
      return bytes <= to.wholeLimit ? sendWhole(to, Frames.EAGER_NAMED, enlist()) : offer(to);
    }
    if (bytes <= to.wholeLimit) {
      int kind = Checks.isMixed(fingerprint) ? Frames.EAGER_NAMED : Frames.EAGER;
      return sendWhole(to, kind, Arrival.NO_SEND);
    }
    return (bytes > to.exposedEagerLimit && expose(to)) ? offer(to) : sendFragments(to);
  }

  private boolean expose(Peer to) {
    if (address != 0 && key == Transport.NO_KEY) {
      key = to.expose(address, bytes, copy == null ? segment() : null, Transport.Use.SOURCE);
    }
    return key != Transport.NO_KEY;
  }

  private boolean sendWhole(Peer to, int kind, int sendId) {
    int payload = kind == Frames.EAGER ? Frames.HEADER : 2 * Frames.HEADER;
    long frame = to.link.claim(payload + (int) bytes);
    if (frame == Link.FULL) {
      return false;
    }
    Memory.putLong(frame, envelope | kind);
    if (kind != Frames.EAGER) {
      Memory.putLong(Frames.word(frame, 1), Frames.opening(fingerprint, sendId));
    }
    read(0, frame + payload, bytes);
    to.link.commit();
    leaveQueue();
    unmatched = sendId != Arrival.NO_SEND;
    if (!unmatched) {
      complete();
    }
    return true;
  }

  private boolean sendFragments(Peer to) {
    while (position < bytes) {
      long header = position == 0 ? envelope | Frames.EAGER_FIRST : Frames.EAGER_NEXT;
      if (!sendFragment(to, header, bytes, to.eagerFragment)) {
        return false;
      }
    }
    leaveQueue();
    complete();
    return true;
  }

  private boolean sendFragment(Peer to, long header, long limit, int fragment) {
    int length = (int) Math.min(limit - position, fragment);
    int longPayload = to.link.longPayload(limit - position, outlivesCall);
    if (longPayload > 0 && isOneRun()) {
      if (Frames.kind(header) != Frames.EAGER_FIRST) {
        return sendLongFrame(to.link, header, longPayload, position + longPayload < limit);
      }
      // Its header must come only once. It also takes the odd bytes.
      length = Memory.CACHE_LINE + (int) (bytes % Long.BYTES);
    }
    long frame = to.link.claim(Frames.FRAGMENT_PAYLOAD + length);
    if (frame == Link.FULL) {
      return false;
    }
    read(position, frame + Frames.FRAGMENT_PAYLOAD, length);
    Memory.putLong(frame, header);
    Memory.putLong(Frames.word(frame, 1), Frames.opening(fingerprint, (int) bytes));
    to.link.commit();
    position += length;
    engine.moved++;
    return true;
  }

  private boolean sendLongFrame(Link link, long header, int length, boolean moreFollows) {
    long frame = link.claim(Frames.FRAGMENT_PAYLOAD + length);
    if (frame == Link.FULL) {
      return false;
    }
    Memory.putLong(frame, header);
    int gone = link.sendAhead(array(), offsetOfNext(), outlivesCall || moreFollows);
    read(position + gone, frame + Frames.FRAGMENT_PAYLOAD + gone, length - gone);
    link.commit();
    position += length;
    engine.moved++;
    return true;
  }

  private boolean offer(Peer to) {
    if (expose(to) && trials == null) {
      joinTrials(to, bytes);
    }
    long opening = Frames.opening(fingerprint, enlist());
    long shown = goesInFrames ? 0 : address;
    long shownKey = goesInFrames ? Transport.NO_KEY : key;
    if (!to.write(6, envelope | Frames.OFFER, opening, bytes, shownKey, shown, arrayLength())) {
      return false;
    }
    leaveQueue();
    unmatched = true;
    return true;
  }

  /** For a probe, which cannot look into a message that is only offered. */
  private int arrayLength() {
    if (fingerprint != Checks.OBJECT || bytes == 0) {
      return (int) Status.UNDEFINED;
    }
    long length = Math.min(bytes, ObjectFormat.HEAD);
    BufferPool.Buffer head = engine.pool.take(length);
    read(0, head.address(), length);
    int found = Arrival.arrayLengthAt(head.address(), length);
    engine.pool.release(head);
    return found;
  }

  private void leaveQueue() {
    if (fifo != null) {
      fifo.remove(this);
    }
  }

  /** Delivers a range by the most direct way that the two buffers allow. */
  void onRequest(int receiveId, long from, long to, long remoteKey, long remote) {
    Peer receiver = requireNonNull(peer);
    unmatched = false;
    this.receiveId = receiveId;
    position = from;
    end = to;
    long mapped = remote == 0 || goesInFrames ? 0 : receiver.link.map(remoteKey, remote);
    if (mapped != 0) {
      read(from, mapped + from, to - from);
      onCopied();
    } else if (address != 0 && !goesInFrames && receiver.link.canPut(remoteKey, key)) {
      receiver.link.put(remoteKey, remote + from, key, address + from, to - from, this);
    } else {
      receiver.stream(this);
    }
  }

  @Override
  public void onCopied() {
    long placed = owed();
    position = end;
    requireNonNull(peer).tell(Frames.header(Frames.PLACED, receiveId), placed);
    settle(placed);
  }

  /** How much of the requested range is still to be delivered. */
  long owed() {
    return end - position;
  }

  /** Writes more of the requested range. Gives true once all of it is out. */
  boolean stream(Peer to) {
    long first = position;
    long header = Frames.header(Frames.DATA, receiveId);
    int left = STREAM_BURST;
    while (left > 0 && position < end && sendFragment(to, header, end, to.fragment)) {
      left--;
    }
    boolean finished = position == end;
    if (finished) {
      leaveQueue();
    }
    settle(position - first);
    return finished;
  }

  /** Whether it has told the receiver of its message, and has had no answer. */
  boolean isUnmatched() {
    return unmatched;
  }

  @Override
  Peer partner() {
    return requireNonNull(peer);
  }

  /** One that a living peer has matched runs to its end, since that peer may be copying. */
  @Override
  void review() {
    Standing standing = standing();
    if (partner().isLost) {
      leaveQueue();
      fail(faultOfLost(destination));
    } else if (standing != null && standing.bar != null && (unmatched || partner().holds(this))) {
      fault = fault != null ? fault : standing.bar;
      withdraw();
    }
  }

  @Override
  void withdraw() {
    Peer receiver = requireNonNull(peer);
    if (unmatched) {
      unmatched = false;
      receiver.tell(envelope | Frames.WITHDRAW, enlist());
    } else if (position == 0 && receiver.unqueue(this)) {
      completeCancelled();
    }
  }

  @Override
  void cleanUp() {
    super.cleanUp();
    unmatched = false;
    if (copy != null) {
      engine.pool.release(copy);
      copy = null;
    }
  }
}
