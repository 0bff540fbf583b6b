package io.verbena.core;

import io.verbena.Communicator;
import io.verbena.SendMode;
import io.verbena.Span;
import io.verbena.Status;
import org.jspecify.annotations.Nullable;

/** A send and a receive that run together. */
final class Exchange extends Operation implements Operation.Owner {
  private final Send send;
  private final Receive receive;

  /** Whether its caller has done the sending itself. */
  boolean isSent;

  private int destination;
  private int sendTag;

  private int running;

  Exchange(Engine engine) {
    super(engine);
    send = new Send(engine);
    receive = new Receive(engine);
    send.owner = this;
    receive.owner = this;
  }

  /** With no data, it sends what the buffer holds and receives in its place. */
  Exchange define(
      PointToPoint on,
      @Nullable Span data,
      int destination,
      int sendTag,
      Span buffer,
      int source,
      int tag) {
    communicator = on;
    send.copiesData = data == null;
    this.destination = destination;
    this.sendTag = sendTag;
    receive.define(on, buffer, source, tag);
    send.define(on, data == null ? buffer : data, destination, sendTag, SendMode.STANDARD);
    if (data != null && destination != Communicator.NULL_RANK && source != Communicator.NULL_RANK) {
      require(Checks.apart(data, buffer));
    }
    return this;
  }

  @Override
  String describe() {
    String call = send.copiesData ? "sendReceiveReplace" : "sendReceive";
    return describe(call, destination, sendTag, Checks.pattern(receive.named, receive.tag));
  }

  static String describe(String call, int destination, int sendTag, String pattern) {
    return "%s(destination=%s, sendTag=%d, %s)"
        .formatted(call, Checks.rankName(destination), sendTag, pattern);
  }

  @Override
  void prepare() {
    receive.outlivesCall = outlivesCall;
    receive.prepare();
    landing = receive.landing;
    send.outlivesCall = outlivesCall;
    if (!isSent) {
      send.prepare();
    }
  }

  @Override
  void begin() {
    running = isSent ? 1 : 2;
    if (!isSent) {
      send.launchPrepared();
    }
    receive.launchPrepared();
  }

  @Override
  public void onDone(Operation part) {
    if (fault == null) {
      fault = part.fault;
    }
    if (--running == 0 && isPending()) {
      complete();
    }
  }

  @Override
  boolean isCancellable() {
    return false;
  }

  @Override
  Status fill(Status status) {
    return receive.fill(status);
  }

  @Override
  void forget() {
    send.forget();
    receive.forget();
  }
}
