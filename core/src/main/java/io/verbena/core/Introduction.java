package io.verbena.core;

import static java.util.Objects.requireNonNull;

import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.objects.ObjectFormat;
import io.verbena.spi.Secrets;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part in making a {@link Circle} of its group and another. Twice, the leader of each
 * collects a word from every rank, swaps them with the other leader, and hands both sets round. A
 * failure anywhere takes the same way, so it fails every rank of both groups.
 */
final class Introduction {
  /** How a leader talks to the other. */
  interface Courier {
    /** Gives what the other has said, or throws an {@link MpiException} with the cause. */
    byte[] swap(byte[] own);
  }

  /** What a rank says: its card, and the second time its addresses. */
  record Word(@Nullable Card card, Map<String, String> addresses, @Nullable String failure) {}

  /**
   * What a leader says.
   *
   * @param lot random; the lower goes first, and the two make the circle's secret
   */
  record Delegation(String lot, List<Word> words) {}

  record Minutes(List<Delegation> sides, ErrorKind kind, @Nullable String failure) {}

  private static final int LOT_BYTES = 16;

  private final CoreCommunicator group;
  private final Engine engine;
  private final int leader;
  private final String call;
  private final Courier courier;
  private final List<Context> contexts = new ArrayList<>();
  private String lot = "";
  private @Nullable Circle unstarted;

  /** Only the leader uses the way to the other. */
  Introduction(CoreCommunicator group, int leader, String call, Courier courier) {
    this.group = group;
    this.leader = leader;
    this.call = call;
    this.courier = courier;
    engine = group.engine;
  }

  /** Gives the communicator of the two groups. */
  CoreCommunicator make() {
    try {
      return meet();
    } finally {
      engine.lock.hold(
          () -> {
            contexts.forEach(Context::release);
            if (unstarted != null) {
              unstarted.close();
            }
            return contexts;
          });
    }
  }

  private CoreCommunicator meet() {
    List<Delegation> sides = exchange(engine.lock.hold(this::introduce));
    boolean isFirst = sides.getFirst().lot().compareTo(sides.getLast().lot()) < 0;
    List<Delegation> ordered = isFirst ? sides : sides.reversed();
    List<Card> cards = wordsOf(ordered).map(word -> requireNonNull(word.card())).toList();
    if (cards.stream().map(Card::process).distinct().count() < cards.size()) {
      throw group.refuse(ErrorKind.COMMUNICATOR, "a process is in both groups", call);
    }
    int others = cards.size() - group.size();
    int ownStart = isFirst ? 0 : others;
    int otherStart = isFirst ? group.size() : 0;
    byte[] secret = HexFormat.of().parseHex(ordered.getFirst().lot() + ordered.getLast().lot());
    Circle circle =
        engine.lock.hold(
            () ->
                new Circle(
                    engine,
                    engine.membership.settings,
                    engine.circles.number(cards),
                    cards,
                    ownStart + group.rank(),
                    secret));
    unstarted = circle;
    List<Delegation> opened =
        exchange(
            engine.lock.hold(
                () -> new Word(null, circle.open(), circle.mesh.obstacle(circle.layout))));
    CoreCommunicator made =
        engine.lock.hold(
            () -> {
              engine.requireUp(call);
              circle.start(
                  wordsOf(isFirst ? opened : opened.reversed()).map(Word::addresses).toList(),
                  contexts.removeLast());
              unstarted = null;
              engine.circles.add(circle);
              Roster own =
                  group.members.select(
                      IntStream.range(0, group.size()).toArray(),
                      rank -> cards.get(ownStart + rank).context());
              Roster remote = circle.roster(otherStart, otherStart + others, Card::context);
              Context context = contexts.removeLast();
              CoreCommunicator joined =
                  new CoreCommunicator(context, own, remote, null, new Attributes());
              context.adopt(joined);
              engine.losses.watchStrangers(remote);
              return joined;
            });
    made.setErrorHandler(group.errorHandler());
    circle.greet();
    return made;
  }

  private static Stream<Word> wordsOf(List<Delegation> sides) {
    return sides.stream().flatMap(side -> side.words().stream());
  }

  private Word introduce() {
    while (contexts.size() < 2) {
      Context context = engine.contexts.allocate();
      if (context == null) {
        return new Word(
            null,
            Map.of(),
            "it has " + Contexts.MAX_COMMUNICATORS + " communicators, which is the limit");
      }
      contexts.add(context);
    }
    return new Word(
        engine.circles.introduce(contexts.getFirst(), contexts.getLast()), Map.of(), null);
  }

  /** Gives this group's words, and then the other's. */
  private List<Delegation> exchange(Word own) {
    List<Word> words = group.objects(Word.class).gather(own, leader);
    Minutes minutes =
        group.objects(Minutes.class).broadcast(group.rank() == leader ? swap(words) : null, leader);
    if (minutes.failure() != null) {
      throw group.refuse(minutes.kind(), minutes.failure(), call);
    }
    for (int side = 0; side < 2; side++) {
      List<Word> said = minutes.sides().get(side).words();
      for (int rank = 0; rank < said.size(); rank++) {
        if (said.get(rank).failure() != null) {
          String who = "rank " + rank + (side == 0 ? "" : " of the other group");
          throw group.refuse(
              ErrorKind.PORT, who + " cannot join: " + said.get(rank).failure(), call);
        }
      }
    }
    return minutes.sides();
  }

  private Minutes swap(List<Word> words) {
    if (lot.isEmpty()) {
      lot = Secrets.randomHex(LOT_BYTES);
    }
    Delegation own = new Delegation(lot, words);
    ObjectFormat<Delegation> format = ObjectFormat.of(Delegation.class);
    try {
      byte[] theirs = courier.swap(format.encode(own).toArray(ValueLayout.JAVA_BYTE));
      return new Minutes(
          List.of(own, format.decode(MemorySegment.ofArray(theirs))), ErrorKind.PORT, null);
    } catch (MpiException e) {
      String cause =
          e.kind() == ErrorKind.OBJECT
              ? "the other group runs another version of Verbena, or makes another call"
              : e.getMessage();
      return new Minutes(
          List.of(), e.kind() == ErrorKind.OBJECT ? ErrorKind.MISMATCH : e.kind(), cause);
    }
  }
}
