package io.verbena.conformance;

import static io.verbena.Communicator.ANY_SOURCE;
import static io.verbena.Datatype.LONG;
import static io.verbena.conformance.Checks.expectStatus;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.Op;
import io.verbena.PersistentRequest;
import io.verbena.Request;
import io.verbena.SendMode;
import io.verbena.Span;
import io.verbena.Window;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * A valid program that one thread of each rank runs. All draw the same script, and each draws its
 * own buffers, forms, and moments to complete what is outstanding. Messages are checked against
 * their seeds, collectives against {@link CollectiveModel}, and the window against plain arrays.
 */
final class RandomProgram {
  private static final List<Integer> MOST_LONGS = List.of(1, 4, 4, 100, 100, 2000, 12_000, 40_000);
  private static final List<Storage> STORAGES =
      List.of(
          Storage.ARRAY, Storage.VERBENA_ARENA, Storage.SHARED_SEGMENT, Storage.CONFINED_SEGMENT);
  private static final int WINDOW_LONGS = 12_000;

  private record Outstanding(Request request, Runnable check) {}

  private final Communicator world;
  private final int seed;
  private final Random script;
  private final Random own;
  private final List<Outstanding> outstanding = new ArrayList<>();
  private Communicator team;
  private Buffers buffers;
  private Window window;
  private long[][] parts;
  private int steps;

  /**
   * @param world which other threads use too
   * @param team of the same ranks, for this alone
   */
  RandomProgram(Communicator world, Communicator team, int seed) {
    this.world = world;
    this.team = team;
    this.seed = seed;
    script = new Random(seed);
    own = new Random(seed * 1000L + world.rank());
    open();
  }

  private void open() {
    buffers = new Buffers(team);
    parts = new long[team.size()][WINDOW_LONGS];
    window =
        script.nextBoolean()
            ? team.allocateWindow(LONG, WINDOW_LONGS)
            : team.createWindow(Span.of(new long[WINDOW_LONGS]));
  }

  void step() {
    steps++;
    try {
      switch (script.nextInt(16)) {
        case 0 -> regroup();
        case 1 -> objects();
        case 2, 3, 4 -> messages(world);
        case 5, 6 -> messages(team);
        case 7, 8, 9, 10 -> epoch();
        default -> collective();
      }
      while (!outstanding.isEmpty() && own.nextInt(3) == 0) {
        completeOne();
      }
    } catch (RuntimeException | AssertionError failure) {
      throw new AssertionError("step %d of seed %d: %s".formatted(steps, seed, failure), failure);
    }
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private int length() {
    return script.nextInt(pick(script, MOST_LONGS) + 1);
  }

  private Region region(int count) {
    Layout layout = own.nextInt(3) > 0 ? Layout.CONTIGUOUS : pick(own, List.of(Layout.values()));
    return buffers.region(pick(own, STORAGES), LONG, layout, count);
  }

  private Start start(Random random) {
    return pick(random, List.of(Start.values()));
  }

  /** Each rank receives one message. Its tag is the step's own, so any source is unambiguous. */
  private void messages(Communicator among) {
    List<Integer> destinations = new ArrayList<>(IntStream.range(0, among.size()).boxed().toList());
    Collections.shuffle(destinations, script);
    int count = length();
    int content = script.nextInt(1 << 20);
    int tag = seed << 16 | steps;
    int source = destinations.indexOf(among.rank());
    int destination = destinations.get(among.rank());
    int named = own.nextBoolean() ? source : ANY_SOURCE;
    SendMode mode = pick(own, List.of(SendMode.STANDARD, SendMode.SYNCHRONOUS, SendMode.BUFFERED));
    Span data = region(count).fill(content + among.rank()).span();
    Region buffer = region(count);
    Request send = start(own).of(among, calls -> calls.send(data, destination, tag, mode));
    outstanding.add(new Outstanding(send, () -> {}));
    if (own.nextInt(3) == 0) {
      expectStatus(among.matchedProbe(named, tag).receive(buffer.span()), source, tag, 8L * count);
      buffer.expect(content + source);
      return;
    }
    Request receive = start(own).of(among, calls -> calls.receive(buffer.span(), named, tag));
    Runnable check =
        () -> {
          expectStatus(receive.status(), source, tag, 8L * count);
          buffer.expect(content + source);
        };
    outstanding.add(new Outstanding(receive, check));
  }

  private void collective() {
    Collective kind = pick(script, Collective.of(team));
    CollectiveTrial trial =
        new CollectiveTrial(
            team, buffers, kind, 8 * length() / team.size(), script.nextInt(1 << 20));
    if (script.nextBoolean()) {
      trial.run(Form.BLOCKING);
    } else {
      trial.fill();
      outstanding.add(new Outstanding(start(script).collective(team, trial::call), trial::verify));
    }
  }

  private void objects() {
    String word = "x".repeat(length());
    assertThat(team.objects(String.class).allGather(word + team.rank()))
        .isEqualTo(IntStream.range(0, team.size()).mapToObj(rank -> word + rank).toList());
  }

  /** Each rank makes one kind of access to one target, and the model replays all of them. */
  private void epoch() {
    int places = script.nextInt(team.size());
    int count = Math.min(length(), WINDOW_LONGS);
    int at = script.nextInt(WINDOW_LONGS - count + 1);
    int kind = script.nextInt(4);
    long[][] data = new long[team.size()][];
    Arrays.setAll(data, _ -> script.longs(count).toArray());
    Span given = Span.of(data[team.rank()]);
    long[] fetched = new long[count];
    pick(script, List.of(Synchronisation.values()))
        .run(
            team,
            window,
            places,
            target -> {
              switch (kind) {
                case 0 -> window.put(given, target, at);
                case 1 -> window.accumulate(given, target, at, Op.SUM);
                case 2 -> window.getAccumulate(given, Span.of(fetched), target, at, Op.SUM);
                default -> window.get(Span.of(fetched), target, at);
              }
            });
    if (kind >= 2) {
      long[] part = parts[(team.rank() + places) % team.size()];
      assertThat(Arrays.mismatch(fetched, 0, count, part, at, at + count)).isEqualTo(-1);
    }
    for (int origin = 0; origin < team.size() && kind < 3; origin++) {
      long[] part = parts[(origin + places) % team.size()];
      for (int index = 0; index < count; index++) {
        part[at + index] = data[origin][index] + (kind == 0 ? 0 : part[at + index]);
      }
    }
  }

  private void completeOne() {
    int index =
        own.nextBoolean()
            ? own.nextInt(outstanding.size())
            : Request.waitAny(
                outstanding.stream().map(Outstanding::request).toArray(Request[]::new));
    Outstanding chosen = outstanding.remove(index);
    chosen.request.await();
    chosen.check.run();
    if (chosen.request instanceof PersistentRequest persistent) {
      persistent.close();
    }
  }

  /** Goes on with the same ranks in another order. */
  private void regroup() {
    int[] keys = script.ints(team.size()).toArray();
    Communicator next = team.split(0, keys[team.rank()]);
    int key = keys[team.rank()];
    assertThat(next.rank()).isEqualTo(IntStream.of(keys).filter(other -> other < key).count());
    finish();
    team = next;
    open();
  }

  void finish() {
    while (!outstanding.isEmpty()) {
      completeOne();
    }
    long[] part = new long[WINDOW_LONGS];
    Synchronisation.FENCE.run(team, window, 0, self -> window.get(Span.of(part), self, 0));
    assertThat(Arrays.mismatch(part, parts[team.rank()])).as("seed %d", seed).isEqualTo(-1);
    window.close();
    buffers.close();
    team.close();
  }
}
