package io.verbena.core;

import io.verbena.ErrorKind;
import io.verbena.Message;
import io.verbena.Request;
import io.verbena.Span;
import io.verbena.Status;
import org.jspecify.annotations.Nullable;

/** What a matched probe gives. */
final class ClaimedMessage implements Message {
  private final Engine engine;
  private final PointToPoint on;
  private final int source;
  private final int tag;
  private final Status status;

  /** Null for the null rank. */
  private final @Nullable Arrival arrival;

  private boolean received;

  ClaimedMessage(PointToPoint on, @Nullable Arrival arrival, Status status) {
    engine = on.engine;
    this.on = on;
    this.arrival = arrival;
    this.status = status;
    source = status.source();
    tag = status.tag();
    if (arrival != null) {
      engine.leftovers.onClaimed(arrival, on);
    }
  }

  @Override
  public Status status() {
    return status;
  }

  @Override
  public Request receiveAsync(Span buffer) {
    engine.lock.enter();
    try {
      Receive receive = new Receive(engine).defineUnchecked(on, buffer, source, tag);
      if (received) {
        throw receive.refuse(ErrorKind.REQUEST, "the message has been received already");
      }
      if (arrival != null) {
        receive.claim(arrival);
      }
      receive.outlivesCall = true;
      receive.launch();
      received = true;
      if (arrival != null) {
        engine.leftovers.onReceiving(arrival);
      }
      return receive;
    } catch (HandledException e) {
      throw e.handledOutside(engine.lock);
    } finally {
      engine.lock.exit();
    }
  }
}
