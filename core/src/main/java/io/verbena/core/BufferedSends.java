package io.verbena.core;

import io.verbena.ErrorKind;
import io.verbena.Span;
import org.jspecify.annotations.Nullable;

/** The copies that buffered sends leave behind, until each has been sent. */
final class BufferedSends implements Operation.Owner, Condition {
  private final Engine engine;
  private final long limit;
  private final Spares<Send> spares = new Spares<>();
  private long heldBytes;
  private int count;
  private @Nullable Fault unreported;

  BufferedSends(Engine engine, long limit) {
    this.engine = engine;
    this.limit = limit;
  }

  /** Starts sending a copy, or throws in the caller's name. */
  void send(Span data, Send caller) {
    int destination = caller.destination();
    if (engine.losses.isLost(destination)) {
      throw caller.explain(caller.faultOfLost(destination));
    }
    if (data.bytes() > limit - heldBytes) {
      throw caller.refuse(
          ErrorKind.NO_MEMORY,
          "%d more bytes beside the %d in buffered sends would pass the bufferLimit setting of %d"
              .formatted(data.bytes(), heldBytes, limit));
    }
    Send send = spares.take();
    if (send == null) {
      send = new Send(engine);
      send.owner = this;
    }
    send.aimLike(caller).over(data);
    send.copyData();
    send.forget();
    heldBytes += data.bytes();
    count++;
    send.launchPrepared();
  }

  @Override
  public void onDone(Operation part) {
    Send send = (Send) part;
    unreported = unreported != null ? unreported : send.fault;
    send.communicator = null;
    heldBytes -= send.bytes;
    count--;
    spares.give(send);
  }

  @Override
  public boolean isMet() {
    return count == 0;
  }

  /** Why some copy was never delivered, if nobody has heard of that yet. */
  @Nullable Fault takeFailure() {
    Fault failure = unreported;
    unreported = null;
    return failure;
  }
}
