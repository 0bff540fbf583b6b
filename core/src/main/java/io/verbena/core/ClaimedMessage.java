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
  private final int context;
  private final int source;
  private final int tag;
  private final Status status;

  /** Null for the null rank. */
  private final @Nullable Arrival arrival;

  private boolean received;

  ClaimedMessage(Engine engine, int context, @Nullable Arrival arrival, Status status) {
    this.engine = engine;
    this.context = context;
    this.arrival = arrival;
    this.status = status;
    source = status.source();
    tag = status.tag();
  }

  @Override
  public Status status() {
    return status;
  }

  @Override
  public Request receiveAsync(Span buffer) {
    engine.lock.enter();
    try {
      Receive receive = new Receive(engine).define(engine.matcher(context), buffer, source, tag);
      if (received) {
        throw receive.refuse(ErrorKind.REQUEST, "the message has been received already");
      }
      if (arrival != null) {
        receive.claim(arrival);
      }
      receive.outlivesCall = true;
      receive.launch();
      received = true;
      return receive;
    } finally {
      engine.lock.exit();
    }
  }
}
