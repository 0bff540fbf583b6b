package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Communicator;
import io.verbena.Pending;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The request that makes a communicator like another. */
final class Duplication extends Operation implements Pending<Communicator>, Operation.Owner {
  private final CoreCommunicator parent;
  private final String call;
  private final Attributes attributes;
  private final Map<String, String> info;
  private final Enrolment enrolment;
  private @Nullable CoreCommunicator made;

  Duplication(CoreCommunicator parent, String call, Attributes attributes) {
    super(parent.engine);
    this.parent = parent;
    this.call = call;
    this.attributes = attributes;
    communicator = parent;
    info = parent.info();
    enrolment = new Enrolment(parent, Enrolment.everyone(parent));
  }

  Duplication launchInOrder() {
    engine.lock.enter();
    try {
      require(parent.isClosed() ? PointToPoint.CLOSED : null);
      launch();
      return this;
    } catch (HandledException e) {
      throw e.handledOutside(engine.lock);
    } finally {
      engine.lock.exit();
    }
  }

  @Override
  String describe() {
    return call;
  }

  @Override
  void begin() {
    SpanCollective exchange = enrolment.prepare(0, 0);
    exchange.purpose = CallNote.DUPLICATION;
    exchange.owner = this;
    exchange.outlivesCall = true;
    exchange.launchInOrder();
  }

  @Override
  public void onDone(Operation exchange) {
    if (!isPending()) {
      return;
    }
    fault = exchange.fault != null ? exchange.fault : enrolment.shortage();
    if (fault == null) {
      Roster remote = parent.isInter() ? enrolment.select(parent.partners, 0) : null;
      made =
          enrolment.found(
              enrolment.select(parent.members, 0), remote, parent.topology(), attributes);
      made.setInfo(info);
    }
    enrolment.drop();
    complete();
  }

  @Override
  boolean isCancellable() {
    return false;
  }

  @Override
  public Communicator get() {
    await();
    if (made == null) {
      throw parent.refuse(requireNonNull(fault), call);
    }
    return made;
  }
}
