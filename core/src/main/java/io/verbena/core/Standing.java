package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.ErrorKind;
import io.verbena.Group;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What failures have done to one communicator: which members are lost, whether it is revoked, and
 * the agreements that are under way. Letters can come before the communicator is made, and after it
 * is closed. It needs the engine's lock.
 */
final class Standing {
  private record Delivery(Peer sender, Letter letter) {}

  private static final int NOBODY = -1;

  /** Why no call can communicate: it is revoked, or a loss has ended the job. */
  @Nullable Fault bar;

  /** Told of each loss of a member, and of the bar. */
  @Nullable Runnable watcher;

  private final Engine engine;
  private final Context context;

  /** By their places in {@link #everyone}, in the order of their losses. */
  private final List<Integer> lost = new ArrayList<>(0);

  private final List<Delivery> early = new ArrayList<>(0);
  private final Map<Integer, Agreement> agreements = new HashMap<>(0);
  private @Nullable CoreCommunicator communicator;
  private @Nullable Roster everyone;
  private int acknowledged;
  private int agreementsBegun;
  private int revoker = NOBODY;

  /** Who has told this rank of the revocation. If that rank dies, it may not have told all. */
  private int informer = NOBODY;

  Standing(Engine engine, Context context) {
    this.engine = engine;
    this.context = context;
  }

  void adopt(CoreCommunicator made) {
    communicator = made;
    everyone = Enrolment.everyone(made);
    if (engine.isTroubled) {
      engine.losses.all().forEach(this::onLoss);
    }
    replay();
  }

  private void replay() {
    if (!early.isEmpty()) {
      List<Delivery> kept = List.copyOf(early);
      early.clear();
      kept.forEach(delivery -> onLetter(delivery.sender(), delivery.letter()));
    }
  }

  /** Both groups, if there are two. */
  Roster everyone() {
    return requireNonNull(everyone);
  }

  /** Whether its messages may be left over, and its collectives unfinished, by nobody's mistake. */
  boolean isBroken() {
    return bar != null || !lost.isEmpty() || (everyone == null && engine.isTroubled);
  }

  boolean isRevoked() {
    return revoker != NOBODY;
  }

  boolean isLost(int member) {
    return engine.losses.isLost(everyone().jobRank(member));
  }

  /** The first {@link #acknowledged} of them are. */
  List<Integer> lost() {
    return lost;
  }

  int acknowledged() {
    return acknowledged;
  }

  Group failedGroup() {
    return everyone().select(lost.stream().mapToInt(member -> member).toArray(), _ -> 0).group();
  }

  Group acknowledge() {
    acknowledged = lost.size();
    return failedGroup();
  }

  /** A peer as the communicator's calls know it. */
  String nameOf(int peer) {
    String inJob = engine.circles.nameOf(peer);
    CoreCommunicator made = requireNonNull(communicator);
    int own = made.members.rankOf(peer);
    int other = made.partners.rankOf(peer);
    String here =
        own >= 0 ? "rank " + own : other >= 0 ? "rank " + other + " of the other group" : null;
    if (inJob.equals(here)) {
      return inJob;
    }
    String beyond = engine.circles.processOf(peer) < engine.size ? inJob + " of the job" : inJob;
    return here == null ? beyond : here + " (" + beyond + ")";
  }

  Fault faultOf(int peer) {
    return engine.losses.faultOf(peer, nameOf(peer));
  }

  /** Why a message cannot come from a source, which may be a wildcard; or null. */
  @Nullable Fault objectionToSource(int peer) {
    if (bar != null || peer >= 0) {
      return bar != null || !engine.losses.isLost(peer) ? bar : faultOf(peer);
    }
    for (int member : lost.subList(acknowledged, lost.size())) {
      int sender = everyone().jobRank(member);
      if (requireNonNull(communicator).partners.rankOf(sender) >= 0) {
        return unacknowledged(sender);
      }
    }
    return null;
  }

  Fault unacknowledged(int peer) {
    return new Fault(
        ErrorKind.PEER_LOST, faultOf(peer).cause() + "; to go on, call acknowledgeFailures()");
  }

  /** Why a collective among these ranks cannot end, or null. All of them come to see it. */
  @Nullable Fault objectionToCollective(Roster ranks) {
    for (int index = 0; bar == null && index < lost.size(); index++) {
      int peer = everyone().jobRank(lost.get(index));
      if (ranks.rankOf(peer) >= 0) {
        return faultOf(peer);
      }
    }
    return bar;
  }

  void onLoss(int peer) {
    if (everyone == null) {
      return;
    }
    int member = everyone.rankOf(peer);
    if (member >= 0 && !lost.contains(member)) {
      lost.add(member);
    }
    if (engine.losses.fatal != null) {
      bar = faultOf(engine.losses.fatalPeer());
    } else if (member < 0) {
      return;
    } else if (member == informer) {
      spreadRevocation();
    }
    onChange();
  }

  private void onChange() {
    if (bar != null) {
      requireNonNull(communicator).leaveFastPaths();
    }
    if (context.board != null && !context.isRetired()) {
      context.board.breakUp(requireNonNull(objectionToCollective(everyone())));
    }
    if (watcher != null) {
      watcher.run();
    }
    List.copyOf(agreements.values()).forEach(Agreement::review);
  }

  void revoke() {
    if (!isRevoked() && engine.downBecause == null) {
      onRevoked(everyone().rankOf(engine.rank), NOBODY);
    }
  }

  private void onRevoked(int byMember, int fromMember) {
    revoker = byMember;
    informer = fromMember;
    engine.isTroubled = true;
    if (bar == null) {
      String who = nameOf(everyone().jobRank(revoker));
      bar = new Fault(ErrorKind.REVOKED, who + " has revoked it");
    }
    if (informer == NOBODY || isLost(informer)) {
      spreadRevocation();
    }
    onChange();
    engine.losses.review();
  }

  private void spreadRevocation() {
    tellAll(Letter.Subject.REVOKED, revoker);
  }

  void tellAll(Letter.Subject subject, int number, int... words) {
    for (int member = 0; member < everyone().size(); member++) {
      if (everyone().jobRank(member) != engine.rank && !isLost(member)) {
        tell(member, subject, number, words);
      }
    }
  }

  void tell(int member, Letter.Subject subject, int number, int... words) {
    new Letter(subject, everyone().contexts[member], context.id, number, words)
        .send(everyone().peer(member));
  }

  /** Gives an agreement its number, and then the letters that were waiting for it. */
  void begin(Agreement agreement) {
    agreement.number = agreementsBegun++;
    agreements.put(agreement.number, agreement);
    replay();
  }

  void end(Agreement agreement) {
    agreements.remove(agreement.number);
  }

  void onLetter(Peer sender, Letter letter) {
    if (everyone == null) {
      early.add(new Delivery(sender, letter));
      return;
    }
    int member = everyone.rankOf(sender.rank);
    boolean isForThis = member >= 0 && everyone.contexts[member] == letter.from();
    Agreement agreement = isForThis ? agreements.get(letter.number()) : null;
    if (letter.subject() == Letter.Subject.REVOKED) {
      if (isForThis && !isRevoked() && Checks.isRank(letter.number(), everyone.size())) {
        onRevoked(letter.number(), member);
      }
    } else if (isForThis && letter.number() - agreementsBegun >= 0) {
      early.add(new Delivery(sender, letter));
    } else if (agreement != null && !agreement.isDecided()) {
      agreement.onLetter(member, letter);
    } else {
      Agreement.answerAfterwards(sender, letter);
    }
  }
}
