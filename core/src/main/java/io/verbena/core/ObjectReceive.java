package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Pending;
import io.verbena.SendMode;
import io.verbena.Span;
import io.verbena.Status;
import io.verbena.objects.MessageMemory;
import io.verbena.objects.ObjectFormat;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The receive of an object, and perhaps a send that runs with it. */
final class ObjectReceive<T extends @Nullable Object> extends Operation
    implements Pending<T>, Operation.Owner, Receive.Room {
  private final CoreCommunicator on;
  private final ObjectFormat<T> format;
  private final int source;
  private final int tag;
  private final Receive receive;
  private final Outcome outcome = new Outcome();
  private @Nullable MemorySegment message;
  private int running;

  private @Nullable Send send;
  private Span data = Span.empty();
  private int destination;
  private int sendTag;

  ObjectReceive(CoreCommunicator on, ObjectFormat<T> format, int source, int tag) {
    super(on.engine);
    this.on = on;
    this.format = format;
    this.source = source;
    this.tag = tag;
    communicator = on;
    receive = new Receive(engine);
    receive.owner = this;
  }

  void alsoSend(int destination, int sendTag) {
    this.destination = destination;
    this.sendTag = sendTag;
    send = new Send(engine);
    send.owner = this;
  }

  void setData(Span encoded) {
    data = encoded;
  }

  @Override
  String describe() {
    String pattern = Checks.pattern(source, tag);
    return send == null
        ? "receive(" + pattern + ")"
        : Exchange.describe("sendReceive", destination, sendTag, pattern);
  }

  @Override
  void prepare() {
    receive.define(on, Span.empty(), source, tag);
    receive.expectObject(this);
    receive.aim(on.messages, receive.source, tag, Checks.OBJECT);
    if (send != null) {
      send.define(on, data, destination, sendTag, SendMode.STANDARD).asObject().prepare();
    }
  }

  @Override
  void begin() {
    running = send == null ? 1 : 2;
    if (send != null) {
      send.launchPrepared();
    }
    receive.launchPrepared();
  }

  @Override
  public Span take(Receive matched, long bytes) {
    message = MessageMemory.take(bytes);
    return Span.of(message);
  }

  @Override
  public void onDone(Operation part) {
    fault = fault != null ? fault : part.fault;
    part.forget();
    if (--running > 0 || !isPending()) {
      return;
    }
    if (receive.wasCancelled()) {
      completeCancelled();
    } else {
      complete();
    }
  }

  @Override
  void withdraw() {
    receive.withdraw();
  }

  @Override
  Status fill(Status status) {
    return receive.fill(status);
  }

  @Override
  public T get() {
    return outcome.of(this, on, this::decode);
  }

  private @Nullable Object decode() {
    if (wasCancelled()) {
      throw new MpiException(ErrorKind.REQUEST, "it was cancelled, so it has no object");
    }
    Status found = fill(new Status());
    if (found.source() == PointToPoint.NULL_RANK) {
      return null;
    }
    MemorySegment encoded = requireNonNull(message);
    message = null;
    try {
      return format.decode(encoded);
    } catch (MpiException e) {
      String which = " (" + Checks.pattern(found.source(), found.tag()) + ")";
      boolean wildcard = found.source() != source || found.tag() != tag;
      throw wildcard ? new MpiException(e.kind(), e.getMessage() + which, e.getCause()) : e;
    } finally {
      MessageMemory.give(encoded);
    }
  }
}
