package io.verbena.core;

import io.verbena.spi.Inbox;
import io.verbena.spi.Memory;

/** Reads each frame that arrives, and hands it to whatever waits for it. See {@link Frames}. */
final class Dispatcher implements Inbox {
  private final Engine engine;

  /** At hand, since each load on the way to a receive delays every message. */
  private final Matcher messages;

  Dispatcher(Engine engine) {
    this.engine = engine;
    messages = engine.matcher(Contexts.WORLD_MESSAGES);
  }

  @Override
  public void onFrame(int source, long frame, int bytes) {
    engine.moves++;
    long header = Memory.getLong(frame);
    if (Frames.kind(header) == Frames.EAGER && bytes >= Frames.HEADER) {
      int type = Frames.fingerprint(header);
      onWhole(source, header, type, Arrival.NO_SEND, frame + Frames.HEADER, bytes - Frames.HEADER);
    } else {
      onOtherFrame(engine.peer(source), header, frame, bytes);
    }
  }

  @Override
  public boolean takePayload(int source, long frame, Payload payload) {
    Peer peer = engine.peer(source);
    long header = Memory.getLong(frame);
    int kind = Frames.kind(header);
    int bytes = Frames.FRAGMENT_PAYLOAD + payload.bytes();
    if (peer.isLost
        || (kind != Frames.DATA && kind != Frames.EAGER_NEXT)
        || !FrameCheck.admits(engine.inFlight, peer, header, frame, bytes)) {
      return false;
    }
    Receive receive = kind == Frames.DATA ? receiveOf(header) : peer.filling;
    if (receive == null || !receive.isOneRun()) {
      return false;
    }
    int count = receive.readFrom(payload);
    if (count > 0) {
      engine.moves++;
      if (receive == peer.filling && receive.unsettled == count) {
        peer.filling = null;
      }
      receive.settle(count);
    }
    return true;
  }

  @Override
  public void onPeerLost(int peer, String cause) {
    engine.losses.onLinkBroken(peer, cause);
  }

  private void onWhole(int source, long header, int type, int sendId, long payload, long length) {
    Receive receive = matcherOf(header).match(source, Frames.tag(header));
    if (receive == null) {
      keepWhole(source, header, type, sendId, payload, length);
      return;
    }
    if (sendId != Arrival.NO_SEND) {
      engine.peer(source).tell(Frames.header(Frames.TAKEN, sendId), length);
    }
    receive.onWhole(source, header, type, payload, length);
  }

  private void keepWhole(int source, long header, int type, int sendId, long payload, long length) {
    Arrival arrival = engine.unexpected.withRoom(source, header, type, sendId, length);
    Memory.copy(payload, arrival.address, length);
    keep(arrival);
  }

  private void keep(Arrival arrival) {
    Matcher matcher = matcherOf(arrival.header);
    if (matcher.isAbandoned(arrival.tag()) || engine.losses.isLost(arrival.source)) {
      engine.discard(arrival);
      return;
    }
    matcher.add(arrival);
    for (Probe probe = matcher.probes.first(), next; probe != null; probe = next) {
      next = matcher.probes.after(probe);
      probe.look(matcher);
    }
  }

  private void onOtherFrame(Peer peer, long header, long frame, int bytes) {
    if (peer.isLost) {
      return;
    }
    if (!FrameCheck.admits(engine.inFlight, peer, header, frame, bytes)) {
      refuse(peer, header, bytes);
      return;
    }
    long payload = frame + Frames.FRAGMENT_PAYLOAD;
    int fragmentBytes = bytes - Frames.FRAGMENT_PAYLOAD;
    long first = Frames.read(frame, 1);
    switch (Frames.kind(header)) {
      case Frames.EAGER_NAMED -> onNamed(peer, header, frame, bytes);
      case Frames.EAGER_FIRST -> {
        onFirstFragment(peer, header, first);
        onEagerFragment(peer, payload, fragmentBytes);
      }
      case Frames.EAGER_NEXT -> onEagerFragment(peer, payload, fragmentBytes);
      case Frames.OFFER -> onOffer(peer, header, frame);
      case Frames.REQUEST ->
          sendOf(header)
              .onRequest(
                  (int) first,
                  Frames.read(frame, 2),
                  Frames.read(frame, 3),
                  Frames.read(frame, 4),
                  Frames.read(frame, 5));
      case Frames.DATA -> receiveOf(header).onFragment(payload, fragmentBytes);
      case Frames.PLACED -> receiveOf(header).settle(first);
      case Frames.TAKEN -> sendOf(header).settle(first);
      default -> {
        if (Frames.kind(header) >= Frames.FIRST_OF_WINDOWS) {
          engine.windows.onFrame(peer, header, frame, bytes);
        } else {
          onRareFrame(peer, header, frame, bytes);
        }
      }
    }
  }

  private void onRareFrame(Peer peer, long header, long frame, int bytes) {
    switch (Frames.kind(header)) {
      case Frames.WITHDRAW -> onWithdraw(peer, header, (int) Frames.read(frame, 1));
      case Frames.WITHDRAWN -> sendOf(header).completeCancelled();
      case Frames.ECHO -> engine.echo.onFrame(peer, Frames.read(frame, 1));
      case Frames.NUDGE -> {}
      case Frames.LETTER -> Letter.onFrame(engine, peer, frame, bytes);
      case Frames.ASK -> engine.inquiries.onQuestion(peer, header, frame);
      case Frames.REPLY -> engine.inquiries.onAnswer(peer, header, frame);
      case Frames.THROTTLE -> peer.setThrottled(true);
      case Frames.RESUME -> peer.setThrottled(false);
      default -> onPeerLost(peer.rank, "it sent a frame of unknown kind " + Frames.kind(header));
    }
  }

  private void refuse(Peer peer, long header, int bytes) {
    onPeerLost(
        peer.rank,
        "it sent a malformed frame of kind " + Frames.kind(header) + " and " + bytes + " bytes");
  }

  private void onNamed(Peer peer, long header, long frame, int bytes) {
    long opening = Frames.read(frame, 1);
    int type = Frames.fingerprint(header, opening);
    onWhole(peer.rank, header, type, (int) opening, Frames.word(frame, 2), bytes - 2 * Long.BYTES);
  }

  private void onFirstFragment(Peer peer, long header, long opening) {
    int type = Frames.fingerprint(header, opening);
    int length = (int) opening;
    peer.assembled = 0;
    Receive receive = matcherOf(header).match(peer.rank, Frames.tag(header));
    if (receive == null) {
      peer.assembling =
          engine.unexpected.withRoom(peer.rank, header, type, Arrival.NO_SEND, length);
    } else if (receive.accept(peer.rank, header, type, length)) {
      receive.expectFragments(0);
      peer.filling = receive;
    }
  }

  private void onEagerFragment(Peer peer, long payload, int bytes) {
    Receive receive = peer.filling;
    Arrival arrival = peer.assembling;
    if (receive != null) {
      if (receive.unsettled == bytes) {
        peer.filling = null;
      }
      receive.onFragment(payload, bytes);
    } else if (arrival != null) {
      Memory.copy(payload, arrival.address + peer.assembled, bytes);
      if ((peer.assembled += bytes) == arrival.length) {
        peer.assembling = null;
        onAssembled(arrival);
      }
    }
  }

  /** Its receive may have been posted while its fragments came in. */
  private void onAssembled(Arrival arrival) {
    Receive receive = matcherOf(arrival.header).match(arrival.source, arrival.tag());
    if (receive == null) {
      keep(arrival);
    } else {
      receive.take(arrival);
    }
  }

  private void onOffer(Peer peer, long header, long frame) {
    long opening = Frames.read(frame, 1);
    int type = Frames.fingerprint(header, opening);
    int sendId = (int) opening;
    long length = Frames.read(frame, 2);
    long key = Frames.read(frame, 3);
    long address = Frames.read(frame, 4);
    Receive receive = matcherOf(header).match(peer.rank, Frames.tag(header));
    if (receive == null) {
      Arrival arrival = engine.unexpected.offer(peer.rank, header, type, sendId, length);
      arrival.key = key;
      arrival.address = address;
      arrival.offeredLength = (int) Frames.read(frame, 5);
      keep(arrival);
    } else {
      receive.onOffer(peer, header, type, sendId, length, key, address);
    }
  }

  /** If the message was matched meanwhile, the send hears of that instead. */
  private void onWithdraw(Peer peer, long header, int sendId) {
    Matcher matcher = matcherOf(header);
    Arrival arrival = matcher.findSend(peer.rank, Frames.tag(header), sendId);
    if (arrival != null) {
      matcher.remove(arrival);
      engine.unexpected.release(arrival);
      peer.tell(Frames.header(Frames.WITHDRAWN, sendId), 0);
    }
  }

  private Matcher matcherOf(long header) {
    int context = Frames.context(header);
    return context == Contexts.WORLD_MESSAGES ? messages : engine.matcher(context);
  }

  private Send sendOf(long header) {
    return (Send) engine.inFlight.get(Frames.id(header));
  }

  private Receive receiveOf(long header) {
    return (Receive) engine.inFlight.get(Frames.id(header));
  }
}
