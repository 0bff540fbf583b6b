package io.verbena.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.Span;
import io.verbena.spi.ProcessManager;
import io.verbena.spi.Settings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a rank asks of its process manager, counted in real engines that are threads here. */
class StartUpTest {
  private static final class Counter implements ProcessManager {
    private final int rank;
    private final Phaser barrier;
    private final Map<String, String> table;
    int requests;
    long characters;

    Counter(int rank, Phaser barrier, Map<String, String> table) {
      this.rank = rank;
      this.barrier = barrier;
      this.table = table;
    }

    @Override
    public int rank() {
      return rank;
    }

    @Override
    public int size() {
      return barrier.getRegisteredParties();
    }

    @Override
    public byte[] secret() {
      return new byte[32];
    }

    private synchronized String count(String value) {
      requests++;
      characters += value == null ? 0 : value.length();
      return value;
    }

    @Override
    public void put(String key, String value) {
      assertThat(table.put(rank + " " + key, count(value))).as("an earlier " + key).isNull();
    }

    @Override
    public String get(int owner, String key) {
      return count(table.get(owner + " " + key));
    }

    @Override
    public void barrier() {
      count(null);
      assertThat(barrier.arriveAndAwaitAdvance()).isNotNegative();
    }

    @Override
    public void finish() {}

    @Override
    public void abort(int exitCode, String message) {
      throw new AssertionError(message);
    }
  }

  /** Passes a message round a ring, with so many ranks on each host. Gives the least busy first. */
  private static List<Counter> run(int ranks, int each) throws Exception {
    // Under this manager each rank that waits long would list the threads of all the others.
    Settings settings =
        Settings.defaults()
            .with("--simulated-hosts", "" + ranks / each)
            .with("--stall-seconds", "0");
    Phaser barrier = new Phaser(ranks);
    Map<String, String> table = new ConcurrentHashMap<>();
    List<Counter> counters = new ArrayList<>();
    List<Future<?>> ends = new ArrayList<>();
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      for (int rank = 0; rank < ranks; rank++) {
        Counter counter = new Counter(rank, barrier, table);
        counters.add(counter);
        ends.add(threads.submit(() -> passOn(new Membership(counter, settings))));
      }
      try {
        for (Future<?> end : ends) {
          end.get(5, TimeUnit.MINUTES);
        }
      } finally {
        barrier.forceTermination();
      }
    }
    counters.sort(Comparator.comparingInt(counter -> counter.requests));
    for (Counter counter : List.of(counters.get(ranks / 2), counters.getLast())) {
      System.out.printf(
          "%d ranks: rank %d made %d requests for %d characters%n",
          ranks, counter.rank, counter.requests, counter.characters);
    }
    return counters;
  }

  private static void passOn(Membership member) {
    member.join();
    Communicator world = member.world();
    int left = (world.rank() + world.size() - 1) % world.size();
    int[] token = {world.rank()};
    world.sendReceiveReplace(Span.of(token), (world.rank() + 1) % world.size(), 0, left, 0);
    assertThat(token).containsExactly(left);
    member.finish();
  }

  @Test
  @Tag("slow")
  void aThousandRanksAskNoMoreThanFifty() throws Exception {
    List<Counter> few = run(50, 10);
    List<Counter> many = run(1000, 10);
    assertThat(many.get(500).requests).isLessThanOrEqualTo(few.get(25).requests);
    assertThat(many.get(500).characters).isLessThan(few.get(25).characters + 50);
    // One rank in 32 collects the seats of 32.
    assertThat(many.get(960).requests).isLessThanOrEqualTo(few.get(47).requests + 2);
    assertThat(many.getLast().requests).isLessThan(few.getLast().requests + 32 + 2);
  }

  private static JobLayout layoutOf(int ranks, IntUnaryOperator hostOf) {
    return JobLayout.of(
        IntStream.range(0, ranks)
            .mapToObj(rank -> "h" + hostOf.applyAsInt(rank))
            .map(host -> new Seat(host, host, host, 8, true))
            .toList());
  }

  @Test
  void theUsualPlacementsTakeAFewCharacters() {
    assertThat(layoutOf(100_000, rank -> rank / 8).text()).isEqualTo("sm,0,12500,8");
    assertThat(layoutOf(100_000, rank -> rank % 300).text()).isEqualTo("smc,0,300,1");
    assertThat(layoutOf(1003, rank -> rank / 8).text()).isEqualTo("sm,0,125,8,125,1,3");
    assertThat(layoutOf(9, _ -> 0).text()).isEqualTo("sc");
  }

  @Test
  void anyPlacementSurvivesItsText() {
    Random random = new Random(6);
    for (int trial = 0; trial < 2000; trial++) {
      int[] hosts = random.ints(1 + random.nextInt(12), 0, 1 + random.nextInt(4)).toArray();
      JobLayout layout = layoutOf(hosts.length, rank -> hosts[rank]);
      assertThat(JobLayout.parse(layout.text(), hosts.length).hosts())
          .as(Arrays.toString(hosts))
          .isEqualTo(layout.hosts());
    }
  }
}
