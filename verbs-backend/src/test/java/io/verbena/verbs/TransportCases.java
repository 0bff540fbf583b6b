package io.verbena.verbs;

import static io.verbena.spi.Transport.Use.SINK;
import static io.verbena.spi.Transport.Use.SOURCE;
import static io.verbena.spi.Transport.Use.WINDOW;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.spi.Link;
import io.verbena.verbs.Rank.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What must hold on any device. {@link OnRealDevice} and {@link OnFabricTest} run these. */
abstract class TransportCases {
  static final int LARGEST_FRAME = Adapter.FRAGMENT + Link.HEADER_ROOM;

  Cluster cluster;
  Rank first;
  Rank second;
  final AtomicInteger copied = new AtomicInteger();

  abstract Device.Driver driver();

  @BeforeEach
  void open() {
    cluster = Cluster.of(driver(), 2);
    first = cluster.rank(0);
    second = cluster.rank(1);
  }

  @AfterEach
  void close() {
    cluster.close();
  }

  /** Connects them, and makes the second lend a ring to the first. */
  void warmUp() {
    for (int tries = 0; tries < 100; tries++) {
      first.send(1, 8, 2 * Inbound.BUSY_FRAMES);
      cluster.settle();
      first.send(1, 8);
      if (second.peek(0)) {
        return;
      }
    }
    throw new AssertionError("no frame came through a ring");
  }

  void awaitCopies(int count) {
    cluster.runUntil(() -> copied.get() == count);
  }

  @Test
  void bothMayCallAtOnceAndFramesOfAllSizesKeepTheirOrder() {
    int[] sizes = {0, 1, 8, 56, 57, 208, 209, Ring.MOST_FRAME_BYTES, 569, 4001, LARGEST_FRAME};
    for (int round = 0; round < 30; round++) {
      for (int bytes : sizes) {
        first.send(1, bytes);
        second.send(0, bytes);
        first.send(0, bytes);
      }
      cluster.settle();
    }
    assertThat(second.received).isEqualTo(30 * sizes.length);
    assertThat(first.received).isEqualTo(2 * second.received);
    assertThat(cluster.losses()).isEmpty();
  }

  @Test
  void aPausedPeerIsNotLostEvenWithItsQueuesFull() {
    warmUp();
    int before = second.received;
    second.isPaused = true;
    first.send(1, 100, 600);
    cluster.runFor(6 * VerbsTransport.BEAT_NANOS);
    second.isPaused = false;
    cluster.settle();
    assertThat(second.received).isEqualTo(before + 600);
    assertThat(cluster.losses()).isEmpty();
  }

  @Test
  void getsAndPutsMayExceedTheLargestMessageAndNeedNoPollOfTheTarget() {
    long bytes = first.address.route().messageBytes() + 4099L;
    Range source = first.expose(bytes, SOURCE);
    Range window = second.expose(bytes, WINDOW);
    Range sink = first.expose(bytes, SINK);
    Link link = first.link(1);
    link.put(
        window.key(),
        window.address(),
        source.key(),
        source.address(),
        bytes,
        copied::incrementAndGet);
    link.confirm(copied::incrementAndGet);
    awaitCopies(2);
    assertThat(window.memory().mismatch(source.memory())).isEqualTo(-1);
    second.isPaused = true;
    link.get(
        window.key(), window.address(), sink.key(), sink.address(), bytes, copied::incrementAndGet);
    awaitCopies(3);
    assertThat(sink.memory().mismatch(source.memory())).isEqualTo(-1);
  }

  @Test
  void atomicsOfAPeerAndOfTheOwnerHitOneWord() {
    Range window = second.expose(Long.BYTES, WINDOW);
    window.memory().set(JAVA_LONG, 0, 0);
    List<Long> tickets = new ArrayList<>();
    for (int i = 0; i < 300; i++) {
      first.link(1).fetchAndAdd(window.key(), window.address(), 1, tickets::add);
      second.link(1).fetchAndAdd(window.key(), window.address(), 1, tickets::add);
    }
    cluster.runUntil(() -> tickets.size() == 600);
    assertThat(tickets.stream().sorted()).isEqualTo(LongStream.range(0, 600).boxed().toList());
    tickets.clear();
    first.link(1).compareAndSwap(window.key(), window.address(), 599, -1, tickets::add);
    first.link(1).compareAndSwap(window.key(), window.address(), 600, 77, tickets::add);
    cluster.runUntil(() -> tickets.size() == 2);
    assertThat(tickets).containsExactly(600L, 600L);
    assertThat(window.memory().get(JAVA_LONG, 0)).isEqualTo(77);
  }

  @Test
  void aRankThatOnlyWaitsHearsThatItsPeerIsDead() {
    warmUp();
    first.close();
    cluster.runUntil(() -> !second.losses.isEmpty());
    assertThat(second.losses).singleElement().asString().contains("1 lost 0", "does not answer");
    assertThat(second.link(0).claim(8)).isEqualTo(Link.FULL);
  }

  @Test
  void aRankThatHasHaltedDoesNotLookLost() {
    warmUp();
    first.transport.halt();
    first.isPaused = true;
    cluster.runFor(8 * VerbsTransport.BEAT_NANOS);
    assertThat(second.losses).isEmpty();
  }

  @Test
  void aPutToARankThatHasHaltedChangesNothingAndFails() {
    warmUp();
    Range source = first.expose(64, SOURCE);
    Range sink = second.expose(64, SINK);
    sink.memory().fill((byte) 0);
    second.transport.halt();
    second.isPaused = true;
    second.transport.conceal(sink.key());
    first
        .link(1)
        .put(
            sink.key(),
            sink.address(),
            source.key(),
            source.address(),
            64,
            copied::incrementAndGet);
    cluster.runUntil(() -> !first.losses.isEmpty());
    assertThat(first.losses).singleElement().asString().contains("denied access");
    assertThat(sink.memory().toArray(JAVA_LONG)).containsOnly(0);
    assertThat(copied).hasValue(0);
  }
}
