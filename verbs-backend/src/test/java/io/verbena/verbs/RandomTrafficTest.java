package io.verbena.verbs;

import static io.verbena.spi.Transport.Use.WINDOW;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.spi.Link;
import io.verbena.verbs.Rank.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Ranks do anything at random on a fabric that loses datagrams, delays completions and scatters the
 * bytes of writes. Every frame is checked as it arrives.
 */
class RandomTrafficTest {
  private static final int ACTIONS = 2500;
  private static final int WINDOW_BYTES = 256 << 10;

  private final Fabric fabric = new Fabric();
  private final List<Range> sources = new ArrayList<>();
  private final List<Range> counters = new ArrayList<>();
  private Random random;
  private Cluster cluster;
  private int unfinished;
  private long added;

  static IntStream seeds() {
    return IntStream.range(0, 24);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everythingArrivesWholeAndInOrder(int seed) {
    random = new Random(new Random(seed).nextLong());
    fabric.inlineBytes = List.of(220, 220, 55, 0).get(seed % 4);
    fabric.messageBytes = Adapter.MESSAGE_BYTES;
    fabric.reversesReplies = seed % 2 == 0;
    fabric.datagramLoss = 0.3;
    try (Cluster opened = Cluster.of(fabric, 2 + seed % 3)) {
      cluster = opened;
      for (Rank rank : cluster.ranks) {
        sources.add(rank.expose(WINDOW_BYTES, WINDOW));
        counters.add(rank.expose(Long.BYTES, WINDOW));
        counters.getLast().memory().fill((byte) 0);
      }
      fabric.random = random;
      for (int action = 0; action < ACTIONS; action++) {
        act(cluster.rank(random.nextInt(cluster.size)), random.nextInt(cluster.size));
      }
      cluster.settle();
      cluster.runUntil(() -> unfinished == 0);
      assertThat(cluster.losses()).isEmpty();
      assertThat(counters.stream().mapToLong(word -> word.memory().get(JAVA_LONG, 0)).sum())
          .isEqualTo(added);
      assertThat(fabric.devices.stream().mapToLong(it -> it.counts.requests[Abi.WRITE]).sum())
          .as("frames went through rings")
          .isGreaterThan(400);
    }
  }

  private void act(Rank rank, int peer) {
    int choice = random.nextInt(1000);
    if (choice < 250) {
      rank.send(peer, random.nextInt(1 << random.nextInt(11)), 1 + random.nextInt(4));
    } else if (choice < 270) {
      rank.send(peer, random.nextInt(TransportCases.LARGEST_FRAME + 1));
    } else if (choice < 280) {
      copyThereAndBack(rank, peer);
    } else if (choice < 300) {
      add(rank.link(peer), counters.get(peer));
    } else if (choice < 304) {
      rank.transport.prepareSleep();
    } else if (choice < 306) {
      cluster.nanos += VerbsTransport.BEAT_NANOS;
    } else if (choice < 320) {
      // A sender that is far ahead would never use a ring.
      cluster.settle();
    } else if (choice < 400) {
      rank.peek(peer);
    } else if (choice < 750) {
      rank.poll(random.nextInt(20));
    } else {
      for (int steps = random.nextInt(100 * cluster.size); steps > 0; steps--) {
        fabric.step();
      }
    }
  }

  private void add(Link link, Range counter) {
    for (int count = 1 + random.nextInt(20); count > 0; count--) {
      unfinished++;
      added += count;
      link.fetchAndAdd(
          counter.key(),
          counter.address(),
          count,
          previous -> {
            assertThat(previous).isBetween(0L, added);
            unfinished--;
          });
    }
  }

  /** Each step starts from within the completion of the last. */
  private void copyThereAndBack(Rank rank, int peer) {
    int bytes = 1 + random.nextInt(1 << random.nextInt(17));
    Range source = sources.get(rank.rank());
    long offset = random.nextInt(WINDOW_BYTES - bytes);
    Range there = cluster.rank(peer).expose(bytes, WINDOW);
    Range back = rank.expose(bytes, WINDOW);
    Link link = rank.link(peer);
    Link.Completion check =
        () -> {
          assertThat(back.memory().mismatch(source.memory().asSlice(offset, bytes))).isEqualTo(-1);
          rank.transport.conceal(back.key());
          unfinished--;
        };
    Link.Completion fetch =
        () -> link.get(there.key(), there.address(), back.key(), back.address(), bytes, check);
    unfinished++;
    link.put(
        there.key(),
        there.address(),
        source.key(),
        source.address() + offset,
        bytes,
        () -> link.confirm(fetch));
  }
}
