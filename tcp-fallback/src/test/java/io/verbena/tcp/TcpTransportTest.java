package io.verbena.tcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.spi.Directory;
import io.verbena.spi.Inbox;
import io.verbena.spi.Link;
import io.verbena.spi.Memory;
import io.verbena.spi.Settings;
import io.verbena.spi.Transport;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Who gets a connection, and what a peer may do with one, over real loopback sockets. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TcpTransportTest {
  private final Map<Integer, String> addresses = new ConcurrentHashMap<>();
  private final List<Rank> ranks = new ArrayList<>();

  @AfterEach
  void closeRanks() {
    ranks.forEach(rank -> rank.transport.close());
  }

  @RepeatedTest(30)
  void ranksThatCallEachOtherAtOnceShareOneConnection() throws IOException {
    Rank low = new Rank(0, "secret");
    Rank high = new Rank(1, "secret");
    low.send(1, 10);
    high.send(0, 20);
    pollUntil(() -> !low.received.isEmpty() && !high.received.isEmpty());
    low.send(1, 11);
    pollUntil(() -> high.received.size() == 2);
    assertThat(low.received).containsExactly(20L);
    assertThat(high.received).containsExactly(10L, 11L);
    assertThat(low.lost).isEmpty();
    assertThat(high.lost).isEmpty();
  }

  @Test
  void aRankOfAnotherJobGetsNoFrameThrough() throws IOException {
    Rank listener = new Rank(0, "secret");
    Rank outsider = new Rank(1, "another secret");
    outsider.send(0, 1);
    pollUntil(() -> !outsider.lost.isEmpty());
    assertThat(outsider.lost.getFirst()).contains("no connection", "does not know the secret");
    assertThat(listener.received).isEmpty();
    assertThat(listener.lost).isEmpty();
  }

  @Test
  void aCrowdOfStrangersKeepsNoPeerOut() throws Exception {
    Rank listener = new Rank(0, "secret");
    try (Strangers strangers = new Strangers(listener.address())) {
      strangers.awaitCrowd();
      new Rank(1, "secret").send(0, 5);
      listener.send(new Rank(2, "secret").rank, 6);
      pollUntil(() -> !listener.received.isEmpty() && !ranks.getLast().received.isEmpty());
    }
    assertThat(listener.received).containsExactly(5L);
    assertThat(listener.lost).isEmpty();
  }

  @Test
  void aLostPeerTakesNothingFromTheOthers() throws IOException {
    Rank stays = new Rank(0, "secret");
    Rank goes = new Rank(1, "secret");
    Rank neverMet = new Rank(2, "secret");
    goes.send(0, 1);
    pollUntil(() -> !stays.received.isEmpty());
    Link link = stays.transport.link(1);
    while (link.claim(Wire.FRAGMENT) != Link.FULL) {
      link.commit();
    }
    long ones = Arena.global().allocate(8).address();
    link.put(1, ones, Transport.NO_KEY, ones, 8, () -> stays.received.add(-1L));
    goes.close();
    pollUntil(() -> !stays.lost.isEmpty());
    for (int frame = 0; frame < 100; frame++) {
      assertThat(link.claim(Wire.FRAGMENT)).isNotEqualTo(Link.FULL);
      link.commit();
    }
    neverMet.send(0, 2);
    pollUntil(() -> stays.received.size() > 1);
    assertThat(stays.received).containsExactly(1L, 2L);
    assertThat(stays.lost).hasSize(1);
    assertThat(stays.transport.needsPoll()).isFalse();
    neverMet.send(1, 3);
    pollUntil(() -> !neverMet.lost.isEmpty());
    assertThat(neverMet.lost.getFirst()).startsWith("1: no connection");
  }

  @ParameterizedTest
  @CsvSource({"1, false", "0, true"})
  void aPutToWhatIsNotExposedWritesNothing(int shift, boolean isStale) throws IOException {
    Rank origin = new Rank(0, "secret");
    Rank target = new Rank(1, "secret");
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment ones = arena.allocate(64).fill((byte) 1);
      MemorySegment memory = arena.allocate(64);
      long key = target.transport.expose(memory.address(), 32, null, Transport.Use.SINK);
      if (isStale) {
        target.transport.conceal(key);
        target.transport.expose(memory.address(), 32, null, Transport.Use.SINK);
      }
      origin
          .transport
          .link(1)
          .put(key, memory.address() + shift, Transport.NO_KEY, ones.address(), 32, () -> {});
      pollUntil(() -> !target.lost.isEmpty());
      assertThat(target.lost.getFirst()).contains("outside");
      assertThat(memory.mismatch(arena.allocate(64))).isEqualTo(-1);
    }
  }

  @Test
  void aFrameEndsEachSleepThoughNoSocketIsWatchedBetweenThem() throws IOException {
    Rank sender = new Rank(0, "secret");
    Rank sleeper = new Rank(1, "secret");
    sender.send(1, 0);
    pollUntil(() -> !sleeper.received.isEmpty());
    for (long value = 1; value <= 5; value++) {
      sleeper.transport.prepareSleep();
      sender.send(1, value);
      sender.transport.poll(0);
      sleeper.transport.sleep();
      long sent = value;
      pollUntil(() -> sleeper.received.contains(sent));
    }
    assertThat(sleeper.received).containsExactly(0L, 1L, 2L, 3L, 4L, 5L);
  }

  @Test
  void aPeerThatGoesAwayIsReported() throws IOException {
    Rank stays = new Rank(0, "secret");
    Rank goes = new Rank(1, "secret");
    goes.send(0, 1);
    pollUntil(() -> !stays.received.isEmpty());
    goes.close();
    pollUntil(() -> !stays.lost.isEmpty());
    assertThat(stays.lost).containsExactly("1: it closed the connection");
  }

  private void pollUntil(BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      assertThat(Thread.interrupted()).as("the test has timed out").isFalse();
      ranks.forEach(rank -> rank.transport.poll(8));
    }
  }

  private final class Rank implements Directory, Inbox {
    final int rank;
    final String secret;
    final TcpTransport transport;
    final List<Long> received = new ArrayList<>();
    final List<String> lost = new ArrayList<>();

    Rank(int rank, String secret) throws IOException {
      this.rank = rank;
      this.secret = secret;
      transport = new TcpTransport(this, Settings.defaults(), this);
      ranks.add(this);
    }

    void close() {
      ranks.remove(this);
      transport.close();
    }

    void send(int peer, long value) {
      Link link = transport.link(peer);
      Memory.putLong(link.claim(8), value);
      link.commit();
      link.flush(false);
    }

    InetSocketAddress address() throws IOException {
      return Addresses.parse(addresses.get(rank)).getFirst();
    }

    @Override
    public void onFrame(int peer, long address, int bytes) {
      received.add(Memory.getLong(address));
    }

    @Override
    public void onPeerLost(int peer, String cause) {
      lost.add(peer + ": " + cause);
    }

    @Override
    public int rank() {
      return rank;
    }

    @Override
    public int size() {
      return 3;
    }

    @Override
    public byte[] secret() {
      return secret.getBytes(UTF_8);
    }

    @Override
    public void put(String key, String value) {
      addresses.put(rank, value);
    }

    @Override
    public String get(int owner, String key) {
      return addresses.get(owner);
    }
  }
}
