package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.ErrorKind;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Gives the members of a communicator the same table of one value from each, and the same set of
 * lost members, whoever dies and whenever. The first living member leads:
 *
 * <ol>
 *   <li>Each sends it a contribution, and again to each new leader.
 *   <li>A leader that holds an earlier leader's proposal repeats that. Otherwise it makes one, when
 *       it has heard from all who live.
 *   <li>When all who live have sent a receipt, it commits.
 * </ol>
 *
 * So once any rank has decided, all hold that proposal, and no leader can make another. A rank that
 * has decided keeps nothing: it need only tell the others to take what they hold.
 *
 * <pre>
 * contribution: | purpose | value | how many losses are acknowledged | lost members ... |
 * proposal:     | a member of another purpose | a loss not acknowledged | values ... | lost ... |
 * </pre>
 */
@SuppressWarnings("EnumOrdinal")
abstract class Agreement extends Operation {
  enum Purpose {
    AGREE,
    SHRINK,
    END
  }

  private static final int NOBODY = -1;
  private static final int PURPOSE = 0;
  private static final int VALUE = 1;
  private static final int ACKNOWLEDGED = 2;
  private static final int FIRST_LOST = 3;
  private static final int ODD = 0;
  private static final int UNACKNOWLEDGED = 1;
  private static final int FIRST_VALUE = 2;

  final CoreCommunicator on;
  final Standing standing;
  int number;

  private final String call;
  private final Purpose purpose;
  private final int size;
  private final int self;
  private final Map<Integer, int[]> contributions = new HashMap<>();
  private final BitSet receipts = new BitSet();
  private final BitSet failed = new BitSet();
  private int[] contribution = {};
  private int @Nullable [] proposal;
  private int leader = NOBODY;
  private int proposer = NOBODY;

  /** As the leader: the first member whose contribution, or later whose receipt, is due. */
  private int awaited;

  private boolean isDecided;

  Agreement(CoreCommunicator on, String call, Purpose purpose) {
    super(on.engine);
    this.on = on;
    this.call = call;
    this.purpose = purpose;
    communicator = on;
    standing = on.context.standing;
    size = standing.everyone().size();
    self = standing.everyone().rankOf(engine.rank);
  }

  /** Called once, as it begins. */
  abstract int ownValue();

  /** Makes the result from what is decided, or gives the fault. All members give the same. */
  abstract @Nullable Fault conclude();

  /** Takes the lock. */
  final void launchInOrder() {
    engine.lock.enter();
    try {
      require(on.isClosed() ? PointToPoint.CLOSED : null);
      launch();
    } catch (HandledException e) {
      throw e.handledOutside(engine.lock);
    } finally {
      engine.lock.exit();
    }
  }

  /** Waits, and throws its failure, at every call. */
  final void awaitResult() {
    await();
    if (fault != null) {
      throw on.refuse(fault, call);
    }
  }

  /** All bits are set for a member that has failed. */
  final int valueOf(int peer) {
    return requireNonNull(proposal)[FIRST_VALUE + standing.everyone().rankOf(peer)];
  }

  final boolean hasFailed(int peer) {
    return failed.get(standing.everyone().rankOf(peer));
  }

  /** The fault of a loss that some member had not acknowledged, or null. */
  final @Nullable Fault unacknowledged() {
    int member = requireNonNull(proposal)[UNACKNOWLEDGED];
    return member == NOBODY ? null : standing.unacknowledged(standing.everyone().jobRank(member));
  }

  final boolean isDecided() {
    return isDecided;
  }

  @Override
  final String describe() {
    return call;
  }

  @Override
  final void begin() {
    on.context.retain();
    contribution =
        IntStream.concat(
                IntStream.of(purpose.ordinal(), ownValue(), standing.acknowledged()),
                standing.lost().stream().mapToInt(member -> member))
            .toArray();
    contributions.put(self, contribution);
    standing.begin(this);
    review();
  }

  @Override
  final void review() {
    if (!isPending()) {
      return;
    }
    if (engine.losses.fatal != null) {
      fail(standing.faultOf(engine.losses.fatalPeer()));
      return;
    }
    if (!isDecided) {
      followLeader();
    }
    if (!isDecided && leader == self) {
      lead();
    }
    // What the others know of, the program must find in the failed group.
    if (isDecided && failed.stream().allMatch(standing::isLost)) {
      int odd = requireNonNull(proposal)[ODD];
      fault = odd == NOBODY ? conclude() : mismatch(odd);
      complete();
    }
  }

  private Fault mismatch(int odd) {
    return new Fault(
        ErrorKind.MISMATCH,
        standing.nameOf(standing.everyone().jobRank(odd))
            + " differs from the others in its order of agree(), shrink() and finish()");
  }

  private void followLeader() {
    int first = Math.max(leader, 0);
    while (standing.isLost(first)) {
      first++;
    }
    if (first != leader && first != self) {
      standing.tell(first, Letter.Subject.CONTRIBUTION, number, contribution);
    }
    leader = first;
  }

  private void lead() {
    if (proposer != self) {
      while (awaited < size && (contributions.containsKey(awaited) || standing.isLost(awaited))) {
        awaited++;
      }
      if (proposal == null && awaited < size) {
        return;
      }
      proposal = proposal != null ? proposal : propose();
      proposer = self;
      awaited = 0;
      receipts.set(self);
      standing.tellAll(Letter.Subject.PROPOSAL, number, proposal);
    }
    while (awaited < size && (receipts.get(awaited) || standing.isLost(awaited))) {
      awaited++;
    }
    if (awaited == size) {
      standing.tellAll(Letter.Subject.COMMIT, number);
      decide();
    }
  }

  private int[] propose() {
    BitSet dead = new BitSet();
    standing.lost().forEach(dead::set);
    for (int[] words : contributions.values()) {
      Arrays.stream(words, FIRST_LOST, words.length).forEach(dead::set);
    }
    int[] head = new int[FIRST_VALUE + size];
    Arrays.fill(head, NOBODY);
    for (int member = dead.nextClearBit(0); member < size; member = dead.nextClearBit(member + 1)) {
      int[] words = requireNonNull(contributions.get(member));
      head[FIRST_VALUE + member] = words[VALUE];
      if (words[PURPOSE] != contribution[PURPOSE]) {
        head[ODD] = member;
      }
      BitSet news = (BitSet) dead.clone();
      Arrays.stream(words, FIRST_LOST, FIRST_LOST + words[ACKNOWLEDGED]).forEach(news::clear);
      if (!news.isEmpty()) {
        head[UNACKNOWLEDGED] = news.nextSetBit(0);
      }
    }
    return IntStream.concat(Arrays.stream(head), dead.stream()).toArray();
  }

  private void decide() {
    isDecided = true;
    int[] decided = requireNonNull(proposal);
    for (int at = FIRST_VALUE + size; at < decided.length; at++) {
      failed.set(decided[at]);
      if (!standing.isLost(decided[at])) {
        engine.losses.declare(
            standing.everyone().jobRank(decided[at]), "the others have agreed so");
      }
    }
  }

  final void onLetter(int member, Letter letter) {
    switch (letter.subject()) {
      case CONTRIBUTION -> contributions.put(member, letter.words());
      case PROPOSAL -> {
        if (member > proposer) {
          proposer = member;
          proposal = letter.words();
          standing.tell(member, Letter.Subject.RECEIPT, number);
        }
      }
      case RECEIPT -> receipts.set(member);
      default -> {
        if (proposal != null) {
          decide();
        }
      }
    }
    review();
  }

  /** For a rank that has decided, to one whose leader has died before telling it. */
  static void answerAfterwards(Peer sender, Letter letter) {
    if (letter.subject() == Letter.Subject.PROPOSAL) {
      letter.reply(Letter.Subject.RECEIPT).send(sender);
    } else if (letter.subject() == Letter.Subject.CONTRIBUTION) {
      letter.reply(Letter.Subject.COMMIT).send(sender);
    }
  }

  @Override
  void cleanUp() {
    standing.end(this);
    on.context.release();
  }

  @Override
  final boolean isCancellable() {
    return false;
  }
}
