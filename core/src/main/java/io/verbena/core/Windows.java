package io.verbena.core;

import io.verbena.ErrorKind;
import io.verbena.MpiException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** A rank's open windows, by the ids that it has given them, and what they share. */
final class Windows {

  private final Engine engine;
  private final Int2ObjectHashMap<CoreWindow> open = new Int2ObjectHashMap<>();
  private final Spares<Send> sends = new Spares<>();
  private final Spares<Receive> receives = new Spares<>();
  private int made;

  Windows(Engine engine) {
    this.engine = engine;
  }

  int nextId() {
    return made++;
  }

  void add(int id, CoreWindow window) {
    open.put(id, window);
  }

  void remove(int id) {
    open.remove(id);
  }

  /** For the windows that the program has left open at the end of the job. */
  void abandonAll() {
    open.values().forEach(CoreWindow::conceal);
    open.clear();
  }

  Send sendTo(int rank, int context) {
    Send send = sends.take();
    send = send != null ? send : new Send(engine);
    // Withdrawing one end would pair the other with the next access.
    send.mustFinish = true;
    return send.aim(rank, context, 0, Checks.UNTYPED);
  }

  Receive receiveFrom(int rank, int context) {
    Receive receive = receives.take();
    receive = receive != null ? receive : new Receive(engine);
    receive.mustFinish = true;
    return receive.aim(engine.matcher(context), rank, 0, Checks.UNTYPED);
  }

  void recycle(Transfer transfer) {
    transfer.forget();
    if (transfer instanceof Send send) {
      sends.give(send);
    } else {
      receives.give((Receive) transfer);
    }
  }

  /** Takes a closing arena's memory out of all windows, and gives the mistake if it was in one. */
  @Nullable MpiException withdrawMemoryOf(MemorySegment.Scope scope) {
    boolean found = false;
    for (CoreWindow window : List.copyOf(open.values())) {
      // A program whose window was barred may never have got it, or been able to close it.
      found |=
          window.holdsProgramMemory()
              && window.attachments.withdrawMemoryOf(scope)
              && window.origin.bar() == null;
    }
    return found
        ? new Fault(ErrorKind.BUFFER, "the arena was closed while a window had its memory")
            .inCall(engine.rank, "Arena.close()")
        : null;
  }

  void onFrame(Peer peer, long header, long frame, int bytes) {
    int kind = Frames.kind(header);
    if (kind == WindowFrames.ANSWER) {
      Access asker = (Access) engine.inFlight.get(Frames.id(header));
      engine.moves -= TicketLocks.isQuery(asker) ? 1 : 0;
      asker.onAnswer(frame + Frames.HEADER, bytes - Frames.HEADER);
      return;
    }
    CoreWindow window = open.get(Frames.id(header));
    if (window != null && kind <= WindowFrames.SWAP) {
      window.server.serveAccess(peer, header, frame, bytes);
    } else if (window != null) {
      onControlFrame(window, peer, kind, frame);
    } else if (kind == WindowFrames.REVOKE) {
      WindowFrames.answerEmpty(peer, (int) Frames.read(frame, 1));
    } else {
      engine.breakDown(new Fault(ErrorKind.CLOSED, "rank " + peer.rank + " used a closed window"));
    }
  }

  private void onControlFrame(CoreWindow window, Peer peer, int kind, long frame) {
    WindowServer server = window.server;
    int answerId = (int) Frames.read(frame, 1);
    switch (kind) {
      case WindowFrames.PUT_MESSAGE, WindowFrames.GET_MESSAGE ->
          server.serveMessage(
              peer, kind == WindowFrames.PUT_MESSAGE, Frames.read(frame, 1), Frames.read(frame, 2));
      case WindowFrames.ADD_TO_LOCK ->
          server.addToLock(peer, answerId, Frames.read(frame, 2), Frames.read(frame, 3));
      case WindowFrames.LOOK_UP -> server.lookUp(peer, answerId, Frames.read(frame, 2));
      case WindowFrames.REVOKE -> server.revoke(peer, answerId, Frames.read(frame, 2));
      case WindowFrames.POSTED -> window.epochs.onPosted(peer);
      case WindowFrames.COMPLETED -> window.epochs.onCompleted(peer);
      case WindowFrames.ASK_IF_AHEAD ->
          window.epochs.locks.onAsked(peer, answerId, Frames.read(frame, 2), Frames.read(frame, 3));
      case WindowFrames.ASK_FOR_PROCESSORS -> window.atomics.onAsked(peer, answerId);
      case WindowFrames.STOP_DEVICE -> window.atomics.onStop(peer, answerId);
      default ->
          engine.breakDown(
              new Fault(
                  ErrorKind.PEER_LOST,
                  "rank " + peer.rank + " sent a frame of unknown kind " + kind));
    }
  }
}
