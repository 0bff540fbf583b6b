package io.verbena.ucx;

import static io.verbena.ucx.Rank.pollFor;
import static io.verbena.ucx.Rank.until;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.verbena.spi.Link;
import io.verbena.spi.Memory;
import io.verbena.spi.Transport;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BooleanSupplier;

/** The promises of a link, over whichever UCX and transports this process is given. */
final class LinkScenarios {
  private interface Scenario {
    void run(Rank origin, Rank target) throws Exception;
  }

  private LinkScenarios() {}

  public static void main(String[] args) throws Exception {
    for (Scenario scenario :
        List.<Scenario>of(
            (origin, target) -> {
              framesWaitForRoomAndKeepTheirOrder(origin, target);
              pollsKeepToTheirBudget(origin, target);
              putsLandBeforeLaterFrames(origin, target);
              confirmedPutsHaveLanded(origin, target);
              reusedAddressesGetFreshKeys(origin, target);
              sleepEndsByFrameOrWake(origin, target);
              assertThat(origin.losses).isEmpty();
              assertThat(target.losses).isEmpty();
              haltedRankIsNotLost(origin, target);
            },
            LinkScenarios::concealedKeyIsRefused,
            LinkScenarios::accessPastTheEndIsRefused)) {
      Map<Integer, String> addresses = new HashMap<>();
      try (Rank origin = new Rank(0, addresses);
          Rank target = new Rank(1, addresses)) {
        scenario.run(origin, target);
      }
    }
    otherJobsFramesAreDropped();
    if (List.of(args).contains("allocation")) {
      steadyStateAllocatesNothing();
    }
  }

  private static void meet(Rank origin, Rank target) {
    origin.send();
    target.send();
    until(() -> origin.received == target.sent && target.received == origin.sent, origin, target);
  }

  private static void framesWaitForRoomAndKeepTheirOrder(Rank origin, Rank target) {
    meet(origin, target);
    int largest = origin.transport.thresholds().fragment() + Link.HEADER_ROOM;
    while (origin.write(largest)) {
      origin.transport.poll(0);
      assertThat((long) origin.sent * largest).as("bytes that nobody reads").isLessThan(64 << 20);
    }
    Random random = new Random(3);
    for (int frame = 0; frame < 2000; frame++) {
      int bytes = 8 + random.nextInt(random.nextBoolean() ? 100 : largest - 7);
      until(() -> origin.write(bytes), origin, target);
      if (random.nextInt(3) == 0) {
        origin.link().flush(random.nextBoolean());
      }
    }
    origin.link().defer();
    assertThat(origin.transport.needsPoll()).isTrue();
    until(() -> target.received == origin.sent, origin, target);
  }

  private static void pollsKeepToTheirBudget(Rank origin, Rank target) {
    for (int frame = 0; frame < 20; frame++) {
      assertThat(origin.write(8)).isTrue();
    }
    origin.link().flush(false);
    for (int budget = 0; target.received < origin.sent; budget = (budget + 1) % 4) {
      int before = target.received;
      origin.transport.poll(1);
      target.transport.poll(budget);
      assertThat(target.received - before).isLessThanOrEqualTo(budget);
    }
  }

  private static void putsLandBeforeLaterFrames(Rank origin, Rank target) {
    Exposed local = Exposed.onHeap(origin, 300_001);
    Exposed remote = Exposed.onHeap(target, local.bytes());
    target.afterFrame = () -> assertThat(remote.equalsInContent(local)).isTrue();
    for (int round = 1; round <= 10; round++) {
      local.fill(round);
      origin
          .link()
          .put(
              remote.key(),
              remote.address(),
              local.key(),
              local.address(),
              local.bytes(),
              origin::send);
      int expected = target.received + 1;
      until(() -> target.received == expected, origin, target);
    }
    target.afterFrame = () -> {};
  }

  private static void confirmedPutsHaveLanded(Rank origin, Rank target) {
    Exposed local = Exposed.onHeap(origin, 1001);
    Exposed remote = Exposed.onHeap(target, local.bytes());
    for (int round = 1; round <= 10; round++) {
      local.fill(round);
      int expected = origin.completions + 2;
      local.putTo(remote, origin);
      origin.link().confirm(() -> origin.completions += remote.equalsInContent(local) ? 1 : 100);
      until(() -> origin.completions >= expected, origin, target);
      assertThat(origin.completions).isEqualTo(expected);
    }
  }

  /** More of them than a link keeps keys for, with one key in use all along. */
  private static void reusedAddressesGetFreshKeys(Rank origin, Rank target) {
    Exposed local = Exposed.onHeap(origin, 64);
    Exposed lasting = Exposed.onHeap(target, local.bytes());
    for (int round = 0; round < 300; round++) {
      try (Arena arena = Arena.ofConfined()) {
        MemorySegment memory = arena.allocate(local.bytes());
        Exposed passing = Exposed.of(target, memory.address(), memory.byteSize(), memory);
        Exposed remote = round % 140 == 0 ? lasting : passing;
        remote.fill(round + 1);
        int expected = origin.completions + 1;
        local.getFrom(remote, origin);
        until(() -> origin.completions == expected, origin, target);
        assertThat(local.equalsInContent(remote)).isTrue();
        target.transport.conceal(passing.key());
      }
    }
  }

  /** Starts a thread that sleeps as the helper does, until the condition holds. */
  private static Thread sleepUntil(BooleanSupplier condition, Transport transport, int[] sleeps) {
    return Thread.ofPlatform()
        .daemon()
        .start(
            () -> {
              while (!condition.getAsBoolean()) {
                transport.prepareSleep();
                if (transport.poll(1) == 0) {
                  transport.sleep();
                  sleeps[0]++;
                }
              }
            });
  }

  private static void sleepEndsByFrameOrWake(Rank origin, Rank target) throws Exception {
    int expected = target.received + 1;
    int[] sleeps = {0};
    Thread sleeper = sleepUntil(() -> target.received == expected, target.transport, sleeps);
    Thread.sleep(200);
    origin.send();
    until(() -> !sleeper.isAlive(), origin);
    assertThat(target.received).isEqualTo(expected);
    assertThat(sleeps[0]).as("sleeps, which are few unless it spins").isLessThan(100);

    // With no endpoint, there is no tick that would end the sleep anyway.
    try (Rank alone = new Rank(0, new HashMap<>())) {
      alone.transport.poll(1);
      alone.transport.prepareSleep();
      Thread idle = Thread.ofPlatform().daemon().start(alone.transport::sleep);
      assertThat(idle.join(Duration.ofMillis(100))).isFalse();
      alone.transport.wake();
      assertThat(idle.join(Duration.ofSeconds(30))).isTrue();
    }
  }

  /** For longer than UCX waits between its checks of a peer. */
  private static void haltedRankIsNotLost(Rank origin, Rank target) {
    origin.transport.halt();
    target.send();
    pollFor(Duration.ofMillis(1100), target);
    assertThat(target.losses).isEmpty();
  }

  private static void concealedKeyIsRefused(Rank origin, Rank target) {
    Exposed local = Exposed.onHeap(origin, 64);
    try (Arena arena = Arena.ofConfined()) {
      Exposed remote = Exposed.of(target, arena.allocate(64).address(), 64, null);
      target.transport.conceal(remote.key());
      local.putTo(remote, origin);
      until(() -> !origin.losses.isEmpty(), origin, target);
    }
    assertThat(origin.losses).singleElement().asString().contains("no memory under the key");
    assertThat(origin.completions).isZero();
    assertThat(origin.link().claim(8)).isEqualTo(Link.FULL);
  }

  private static void accessPastTheEndIsRefused(Rank origin, Rank target) {
    Exposed local = Exposed.onHeap(origin, 65);
    local.fill(1);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment memory = arena.allocate(128);
      local.putTo(Exposed.of(target, memory.address(), 64, null), origin);
      until(() -> !origin.losses.isEmpty(), origin, target);
      assertThat(origin.losses).singleElement().asString().contains("65 bytes", "64 exposed");
      assertThat(Memory.getInt(memory.address() + 64)).isZero();
    }
  }

  private static void otherJobsFramesAreDropped() throws Exception {
    Map<Integer, String> addresses = new HashMap<>();
    try (Rank origin = new Rank(0, addresses);
        Rank target = new Rank(1, addresses);
        Rank other = new Rank(new Rank.Job(0, new HashMap<>(addresses), "another"))) {
      other.send();
      other.send();
      pollFor(Duration.ofMillis(200), other, target);
      assertThat(target.received).isZero();
      meet(origin, target);
      assertThat(target.received).isOne();
    }
  }

  private static void steadyStateAllocatesNothing() throws Exception {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    Map<Integer, String> addresses = new HashMap<>();
    try (Rank origin = new Rank(0, addresses);
        Rank target = new Rank(1, addresses)) {
      Exposed local = Exposed.onHeap(origin, 1000);
      Exposed remote = Exposed.onHeap(target, local.bytes());
      BooleanSupplier done =
          () -> origin.completions == 3 * origin.sent && target.received == origin.sent;
      Rank[] both = {origin, target};
      // Method handles allocate while they adapt to their use.
      until(
          () -> {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int round = 0; round < 500; round++) {
              local.putTo(remote, origin);
              origin.link().confirm(origin);
              local.getFrom(remote, origin);
              origin.write(round % 2 == 0 ? 8 : 4000);
              origin.link().flush(false);
              until(done, both);
            }
            return threads.getCurrentThreadAllocatedBytes() == before;
          });
    }
  }
}
