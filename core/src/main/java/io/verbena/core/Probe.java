package io.verbena.core;

import io.verbena.Communicator;
import io.verbena.Status;
import org.jspecify.annotations.Nullable;

/** Looks for a message without receiving it. A matched probe also takes it out of matching. */
final class Probe extends Operation {
  private final PointToPoint on;
  private String call = "probe";
  private int source;
  private int tag;
  private boolean claims;
  private int fingerprint;
  private final Status found = new Status();
  private @Nullable Arrival claimed;

  Probe(PointToPoint on) {
    super(on.engine);
    this.on = on;
    communicator = on;
  }

  Probe define(String call, int source, int tag, boolean claims) {
    this.call = call;
    this.source = source;
    this.tag = tag;
    this.claims = claims;
    claimed = null;
    fingerprint = 0;
    require(on.objectionToReceive(source, tag));
    return this;
  }

  @Override
  String describe() {
    return call + "(" + Checks.pattern(source, tag) + ")";
  }

  @Override
  void begin() {
    if (source == Communicator.NULL_RANK) {
      found.set(source, Communicator.ANY_TAG, 0, false);
      complete();
      return;
    }
    Matcher matcher = on.messages;
    matcher.probes.add(this);
    look(matcher);
  }

  /** Completes if a message matches. */
  void look(Matcher matcher) {
    Arrival arrival = matcher.find(on.partners.jobRank(source), tag);
    if (arrival != null) {
      found.set(on.partners.rankOf(arrival.source), arrival.tag(), arrival.length, false);
      fingerprint = arrival.fingerprint;
      found.setContent(fingerprint, arrival.arrayLength());
      if (claims) {
        matcher.remove(arrival);
        claimed = arrival;
      }
      matcher.probes.remove(this);
      complete();
    }
  }

  int jobSource() {
    return on.partners.jobRank(source);
  }

  ClaimedMessage message() {
    return new ClaimedMessage(on, claimed, fill(new Status()));
  }

  @Override
  void review() {
    Fault objection = on.context.standing.objectionToSource(on.partners.jobRank(source));
    if (objection != null) {
      on.messages.probes.remove(this);
      fail(objection);
    }
  }

  @Override
  void withdraw() {
    on.messages.probes.remove(this);
    completeCancelled();
  }

  @Override
  Status fill(Status status) {
    return status
        .set(found.source(), found.tag(), found.bytes(), false)
        .setContent(fingerprint, found.arrayLength());
  }
}
