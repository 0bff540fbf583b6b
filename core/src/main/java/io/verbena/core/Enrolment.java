package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.Communicator;
import io.verbena.Span;
import io.verbena.Topology;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The exchange behind every new communicator: each rank picks a context of its own, and all learn
 * it, with a colour and a key. It needs the lock to start and to end.
 */
final class Enrolment {
  private static final int WORDS = 3;
  static final int NO_CONTEXT = -1;

  /** The ranks that take part. Two groups count as one here. */
  final Roster roster;

  private final CoreCommunicator parent;
  private final Party party;
  private final int[] table;
  private @Nullable Context context;
  private @Nullable CoreCommunicator founded;

  Enrolment(CoreCommunicator parent, Roster roster) {
    this.parent = parent;
    this.roster = roster;
    party = Party.of(parent.context, roster, null, null, false);
    table = new int[WORDS * roster.size()];
  }

  /** All ranks of a communicator, in an order that both of two groups agree on. */
  static Roster everyone(CoreCommunicator of) {
    if (!of.isInter()) {
      return of.members;
    }
    return of.engine.circles.precedes(of.members.jobRank(0), of.partners.jobRank(0))
        ? of.members.followedBy(of.partners)
        : of.partners.followedBy(of.members);
  }

  /**
   * Gives the collective to run. If it fails, or no communicator comes of it, call {@link #drop}.
   */
  SpanCollective prepare(int colour, int key) {
    context = colour == Communicator.UNDEFINED ? null : parent.engine.contexts.allocate();
    int at = WORDS * party.team().rank();
    table[at] = colour;
    table[at + 1] = key;
    table[at + 2] =
        context != null ? context.id : colour == Communicator.UNDEFINED ? 0 : NO_CONTEXT;
    Span all = Span.of(table);
    SpanCollective exchange = new SpanCollective(parent).call.allGather(all, all).operation;
    exchange.among(party);
    return exchange;
  }

  /** The same on all ranks. */
  @Nullable Fault shortage() {
    for (int rank = 0; rank < roster.size(); rank++) {
      if (contextOf(rank) == NO_CONTEXT) {
        return parent.engine.contexts.shortageAt(roster.jobRank(rank));
      }
    }
    return null;
  }

  int colourOf(int rank) {
    return table[WORDS * rank];
  }

  int keyOf(int rank) {
    return table[WORDS * rank + 1];
  }

  int contextOf(int rank) {
    return table[WORDS * rank + 2];
  }

  /** Those of a group that have the colour, by key and then in the group's order. */
  Roster select(Roster group, int colour) {
    int[] ranks =
        IntStream.range(0, group.size())
            .map(member -> roster.rankOf(group.jobRank(member)))
            .filter(rank -> colourOf(rank) == colour)
            .mapToLong(rank -> (long) keyOf(rank) << Integer.SIZE | rank)
            .sorted()
            .mapToInt(keyed -> (int) keyed)
            .toArray();
    return roster.select(ranks, this::contextOf);
  }

  CoreCommunicator found(
      Roster members, @Nullable Roster remote, @Nullable Topology topology, Attributes attributes) {
    CoreCommunicator made =
        new CoreCommunicator(requireNonNull(context), members, remote, topology, attributes);
    founded = made;
    context = null;
    made.setErrorHandler(parent.errorHandler());
    return made;
  }

  /** Gives the context back, unless a communicator has it. */
  void drop() {
    if (founded != null) {
      founded.context.adopt(founded);
    }
    if (context != null) {
      context.release();
      context = null;
    }
  }
}
