package io.verbena.verbs;

import static io.verbena.spi.Transport.Use.SINK;
import static io.verbena.spi.Transport.Use.WINDOW;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.spi.Link;
import io.verbena.verbs.Rank.Range;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The common cases, and those of two ranks that need a device to misbehave or to be watched. */
class OnFabricTest extends TransportCases {
  private final Fabric fabric = new Fabric();

  @Override
  Device.Driver driver() {
    fabric.messageBytes = 64 << 10;
    fabric.reversesReplies = true;
    return fabric;
  }

  private int queuePairOf(Rank rank) {
    return rank.device().queuePairs.getLast().number;
  }

  /** As the engine does it: until a poll after the preparation finds nothing. */
  private void prepareSleep(Rank rank) {
    rank.transport.wake();
    rank.transport.sleep();
    do {
      rank.transport.prepareSleep();
    } while (rank.poll(8) > 0);
  }

  @Test
  void aBurstIsChainedInlineAndSeldomSignalled() {
    warmUp();
    MemoryDevice.Counts counts = first.device().restartCounts();
    Link link = first.link(1);
    for (int i = 0; i < 72; i++) {
      assertThat(link.claim(16)).isNotEqualTo(Link.FULL);
      link.commit();
      link.flush(true);
    }
    assertThat(counts.inline).isGreaterThan(72 - Chain.LENGTH);
    assertThat(counts.requests[Abi.WRITE]).isEqualTo(counts.inline);
    assertThat(counts.posts).isBetween(4L, 12L);
    assertThat(counts.signalled).isBetween(1L, 3L);
  }

  @Test
  void aDeferredFrameLeavesWithThePoll() {
    warmUp();
    MemoryDevice.Counts counts = first.device().restartCounts();
    first.link(1).claim(8);
    first.link(1).commit();
    first.link(1).defer();
    assertThat(counts.posts).isZero();
    assertThat(first.transport.needsPoll()).isTrue();
    first.transport.poll(0);
    assertThat(counts.posts).isOne();
  }

  @Test
  void creditsKeepAOneWayStreamInTheRingPastTheWrapOfItsCounters() {
    warmUp();
    MemoryDevice.Counts counts = first.device().restartCounts();
    for (int i = 0; i < 70_000; i++) {
      first.send(1, i % 100);
      second.poll(1);
      first.poll(1);
    }
    assertThat(second.isSettled()).isTrue();
    assertThat(counts.requests[Abi.WRITE]).isEqualTo(70_000);
  }

  @Test
  void aRankOnlyNapsWhileAFrameCouldLandInItsRing() {
    warmUp();
    prepareSleep(second);
    first.send(1, 8);
    second.transport.sleep();
    assertThat(second.device().sleepMillis).isEqualTo(VerbsTransport.NAP_MILLIS);
    assertThat(second.poll(8)).isPositive();
    assertThat(second.isSettled()).isTrue();
  }

  @Test
  void onceTheRingIsBackAFrameEndsALongSleep() {
    warmUp();
    prepareSleep(second);
    first.poll(8);
    assertThat(second.device().isRung()).isTrue();
    prepareSleep(second);
    assertThat(second.device().isRung()).isFalse();
    first.send(1, 8);
    assertThat(second.device().isRung()).isTrue();
    second.transport.sleep();
    assertThat(second.device().sleepMillis).isGreaterThan(100);
    cluster.settle();
    warmUp();
  }

  @Test
  void aCallEndsASleepThatWouldDelayItsRepetition() {
    prepareSleep(first);
    fabric.random = new Random(1);
    first.link(1);
    assertThat(first.device().isRung()).isTrue();
  }

  @Test
  void aCallOutlastsALongPauseOfThePeerButNotForEver() {
    second.isPaused = true;
    first.send(1, 8);
    passSeconds(first, 240);
    assertThat(first.losses).isEmpty();
    passSeconds(first, 120);
    assertThat(first.losses).singleElement().asString().contains("five minutes");
  }

  @Test
  void aCallOutlastsAnyStayAtABreakpoint() {
    first.isDebugged = true;
    second.isPaused = true;
    first.send(1, 8);
    passSeconds(first, 600);
    second.isPaused = false;
    passSeconds(first, 2);
    cluster.settle();
    assertThat(first.losses).isEmpty();
    assertThat(second.received).isOne();
  }

  @Test
  void aPeerThatDiesBeforeItsFirstAnswerIsLostAtOnceAndAlone() throws InterruptedException {
    try (Cluster three = new Cluster(3, new Fabric())) {
      three.hasLifelines = true;
      Rank caller = three.add();
      Rank dead = three.add();
      Rank paused = three.add();
      dead.close();
      caller.send(1, 8);
      caller.send(2, 8);
      // Lifelines keep real time. The cluster's stays far below the five minutes.
      for (int seconds = 0; seconds < 200 && (seconds < 20 || caller.losses.isEmpty()); seconds++) {
        three.nanos += 1_000_000_000;
        for (int poll = 0; poll < 20; poll++) {
          caller.poll(8);
        }
        Thread.sleep(seconds);
      }
      three.settle();
      assertThat(three.losses()).singleElement().asString().startsWith("0 lost 1: it has not ans");
      assertThat(paused.received).isOne();
    }
  }

  @Test
  void aPeerThatAnswersLateIsReached() {
    first.send(1, 8);
    passSeconds(first, 240);
    cluster.settle();
    assertThat(second.received).isOne();
    assertThat(cluster.losses()).isEmpty();
  }

  private void passSeconds(Rank rank, int seconds) {
    for (int polls = 0; polls < 100 * seconds; polls++) {
      cluster.nanos += 10_000_000;
      rank.poll(8);
    }
  }

  @Test
  void aCallerWithoutTheSecretIsIgnored() {
    first.secret = new byte[] {9};
    first.send(1, 8);
    cluster.runFor(VerbsTransport.BEAT_NANOS);
    assertThat(second.device().queuePairs).as("only that for datagrams").hasSize(1);
    assertThat(second.received).isZero();
  }

  @Test
  void bothEndsHearIfOneCannotMakeItsQueuePair() {
    second.device().refusesQueuePairs = true;
    first.send(1, 8);
    cluster.runUntil(() -> cluster.losses().size() == 2);
    assertThat(first.losses.getFirst()).contains("could not make its end");
    assertThat(second.losses.getFirst()).contains("ibv_create_qp", "ulimit -l");
  }

  @Test
  void idleRegistrationsMakeWayForAQueuePair() {
    first.transport.conceal(first.expose(1 << 20, SINK).key());
    fabric.lockLimit = first.device().pinnedBytes;
    fabric.queuePairBytes = 32 << 10;
    first.send(1, 8);
    cluster.settle();
    assertThat(cluster.losses()).isEmpty();
  }

  @Test
  void aPostThatFailsLosesThePeerInTheNextPoll() {
    warmUp();
    first.device().postError = MemoryDevice.OUT_OF_MEMORY;
    first.send(1, 8);
    assertThat(first.losses).isEmpty();
    assertThat(first.transport.needsPoll()).isTrue();
    first.poll(0);
    assertThat(first.losses).singleElement().asString().contains("ibv_post_send");
  }

  @Test
  void aPutOutsideTheKeyLosesBothEndsWithTheCause() {
    Range window = second.expose(4096, WINDOW);
    Range local = first.expose(4096, SINK);
    first
        .link(1)
        .put(window.key(), window.address() - 8, local.key(), local.address(), 8, () -> {});
    cluster.runUntil(() -> cluster.losses().size() == 2);
    assertThat(first.losses.getFirst()).contains("its device denied access");
    assertThat(second.losses.getFirst()).contains("not exposed");
  }

  @Test
  void noGetLandsAfterTheHalt() {
    warmUp();
    Range window = second.expose(64, WINDOW);
    Range sink = first.expose(64, SINK);
    sink.memory().fill((byte) 0);
    fabric.random = new Random(1);
    first.link(1).get(window.key(), window.address(), sink.key(), sink.address(), 64, () -> {});
    first.poll(0);
    first.transport.halt();
    assertThat(first.device().queuePairs).as("only that for datagrams").hasSize(1);
    fabric.release();
    assertThat(sink.memory().toArray(JAVA_LONG)).containsOnly(0);
  }

  @ParameterizedTest
  @CsvSource({
    Abi.QP_FATAL + ",true,broken down",
    Abi.QP_REQUEST_ERROR + ",true,rejected",
    Abi.PATH_MIGRATION_ERROR + ",true,path",
    Abi.CQ_ERROR + ",false,completion queue",
    Abi.SRQ_ERROR + ",false,shared receive queue",
    Abi.DEVICE_FATAL + ",false,device has failed",
    Abi.PORT_ERROR + ",false,port went down (memory0 port 1)",
    Abi.LID_CHANGE + ",false,LID",
    Abi.GID_CHANGE + ",false,GID",
    "99,false,unknown event 99"
  })
  void anEventEndsASleepAndLosesThePeerOnce(int type, boolean isOfQueuePair, String cause) {
    warmUp();
    prepareSleep(first);
    first.device().raise(type, isOfQueuePair ? queuePairOf(first) : Device.Event.WHOLE_PORT);
    first.transport.sleep();
    assertThat(first.poll(8)).isPositive();
    assertThat(first.losses).singleElement().asString().contains(cause);
    cluster.runUntil(() -> !second.losses.isEmpty());
    assertThat(first.losses).hasSize(1);
  }

  @Test
  void aPortThatWentDownAlsoFailsLaterLinks() {
    first.device().raise(Abi.PORT_ERROR, Device.Event.WHOLE_PORT);
    cluster.runFor(2 * VerbsTransport.BEAT_NANOS);
    first.link(1);
    first.poll(0);
    assertThat(first.losses).singleElement().asString().contains("port went down");
  }

  @ParameterizedTest
  @ValueSource(ints = {Abi.COMMUNICATION_ESTABLISHED, Abi.PORT_ACTIVE, Abi.SM_CHANGE})
  void anEventThatTellsOfNoFailureIsHarmless(int type) {
    warmUp();
    first.device().raise(type, Device.Event.WHOLE_PORT);
    cluster.runFor(2 * VerbsTransport.BEAT_NANOS);
    assertThat(first.device().nextEvent()).isNull();
    assertThat(cluster.losses()).isEmpty();
  }
}
