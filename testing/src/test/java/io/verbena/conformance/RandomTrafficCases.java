package io.verbena.conformance;

import static io.verbena.Communicator.ANY_SOURCE;
import static io.verbena.Communicator.ANY_TAG;
import static io.verbena.conformance.Checks.expectStatus;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.Request;
import io.verbena.SendMode;
import io.verbena.Span;
import io.verbena.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** Seeded traffic, checked against plain lists. Every rank derives the same script. */
final class RandomTrafficCases {
  private static final int MAX_BYTES = 200_000;
  private static final int TAGS = 4;

  private record Letter(int seed, int source, int destination, int tag, int bytes, SendMode mode) {
    static Letter random(Random random, int source, int destination) {
      int bytes =
          random.nextInt(
              List.of(1, 32, 32, 200, 200, 5000, 40_000, MAX_BYTES).get(random.nextInt(8)));
      SendMode mode = Cycle.pick(SendMode.values(), random.nextInt(4));
      return new Letter(
          random.nextInt(),
          source,
          destination,
          random.nextInt(TAGS),
          bytes,
          mode == SendMode.READY ? SendMode.STANDARD : mode);
    }

    boolean matches(int wantedTag) {
      return wantedTag == ANY_TAG || wantedTag == tag;
    }

    Request send(Communicator world) {
      return world.async().send(Span.of(Payload.bytes(seed, bytes)), destination, tag, mode);
    }

    void expect(Status status, byte[] buffer) {
      expectStatus(status, source, tag, bytes);
      Payload.expect(buffer, seed, bytes);
    }
  }

  private RandomTrafficCases() {}

  /** Whichever source a receive reports, it must get that source's first matching message. */
  @Case(ranks = {3, 4})
  static void amongAllRanks(Communicator world) {
    Random script = new Random(world.size());
    Random own = new Random(100 + world.rank());
    byte[] buffer = new byte[MAX_BYTES];
    for (int round = 0; round < Effort.rounds(20); round++) {
      List<Request> sends = new ArrayList<>();
      List<Letter> due = new ArrayList<>();
      for (int i = 0; i < 150; i++) {
        Letter letter =
            Letter.random(script, script.nextInt(world.size()), script.nextInt(world.size()));
        if (letter.source() == world.rank()) {
          sends.add(letter.send(world));
        }
        if (letter.destination() == world.rank()) {
          due.add(letter);
        }
      }
      while (!due.isEmpty()) {
        Letter aim = due.get(own.nextInt(due.size()));
        int source = own.nextBoolean() ? aim.source() : ANY_SOURCE;
        int tag = own.nextBoolean() ? aim.tag() : ANY_TAG;
        Status status = receiveSomehow(world, own, Span.of(buffer), source, tag);
        int sender = source == ANY_SOURCE ? status.source() : source;
        Letter first =
            due.stream()
                .filter(letter -> letter.source() == sender && letter.matches(tag))
                .findFirst()
                .orElseThrow();
        first.expect(status, buffer);
        due.remove(first);
      }
      Request.waitAll(sends);
      world.barrier();
    }
  }

  /** Senders are held back and released all the time, and so change protocol in mid-stream. */
  @Case(ranks = 3, flags = "--unexpected-limit 64k")
  static void amongThrottledRanks(Communicator world) {
    amongAllRanks(world);
  }

  private static Status receiveSomehow(
      Communicator world, Random random, Span buffer, int source, int tag) {
    return switch (random.nextInt(5)) {
      case 0 -> world.matchedProbe(source, tag).receive(buffer);
      case 1 -> {
        Status found = world.probe(source, tag);
        yield world.receive(buffer, found.source(), found.tag(), new Status());
      }
      default -> Cycle.pick(Form.values(), random.nextInt(3)).receive(world, buffer, source, tag);
    };
  }

  /** With one sender, who gets what does not depend on how the posts and the sends interleave. */
  @Case(flags = {"", "--eager-limit 1"})
  static void receivesRacingOneSender(Communicator world) {
    Random script = new Random(7);
    byte[][] buffers = new byte[40][MAX_BYTES];
    for (int round = 0; round < Effort.rounds(30); round++) {
      List<Letter> letters = new ArrayList<>();
      for (int i = 0; i < buffers.length; i++) {
        letters.add(Letter.random(script, 0, 1));
      }
      int[] tags = script.ints(buffers.length, ANY_TAG, TAGS).toArray();
      if (world.rank() == 0) {
        Request.waitAll(letters.stream().map(letter -> letter.send(world)).toArray(Request[]::new));
      } else {
        receiveAll(world, letters, tags, buffers);
      }
      world.barrier();
    }
  }

  private static void receiveAll(
      Communicator world, List<Letter> due, int[] tags, byte[][] buffers) {
    Request[] receives = new Request[tags.length];
    for (int i = 0; i < tags.length; i++) {
      receives[i] =
          world.async().receive(Span.of(buffers[i]), i % 3 == 0 ? ANY_SOURCE : 0, tags[i]);
    }
    for (int i = 0; i < tags.length; i++) {
      int tag = tags[i];
      Optional<Letter> first = due.stream().filter(letter -> letter.matches(tag)).findFirst();
      if (first.isPresent()) {
        first.get().expect(receives[i].await(), buffers[i]);
        due.remove(first.get());
      } else {
        receives[i].cancel();
        assertThat(receives[i].await().isCancelled()).isTrue();
      }
    }
    for (Letter letter : due) {
      letter.expect(world.receive(Span.of(buffers[0]), 0, ANY_TAG, new Status()), buffers[0]);
    }
  }
}
