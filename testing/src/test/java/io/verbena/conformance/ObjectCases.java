package io.verbena.conformance;

import static io.verbena.Communicator.ANY_SOURCE;
import static io.verbena.Communicator.ANY_TAG;
import static io.verbena.Communicator.NULL_RANK;
import static io.verbena.conformance.Checks.expectFailure;
import static io.verbena.conformance.Checks.expectUsable;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Codec;
import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.ObjectChannel;
import io.verbena.ObjectType;
import io.verbena.Pending;
import io.verbena.Request;
import io.verbena.SendMode;
import io.verbena.Span;
import io.verbena.Status;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Objects from one rank to another. */
final class ObjectCases {
  private record Particle(double x, double y, long id) {}

  private record Task(String name, Object detail) {}

  private static final class Legacy implements Serializable {
    private static final long serialVersionUID = 1;
    final int number = Integer.parseInt("7");
  }

  private ObjectCases() {}

  private static List<Particle> particles(int count) {
    return IntStream.range(0, count).mapToObj(i -> new Particle(i, count, ~i)).toList();
  }

  @Case(ranks = {1, 3})
  static void everySizeAndMode(Communicator world) {
    var lists = world.objects(new ObjectType<List<Particle>>() {});
    int right = (world.rank() + 1) % world.size();
    int left = (world.rank() + world.size() - 1) % world.size();
    for (int count : new int[] {0, 1, 1000, 12_000}) {
      for (SendMode mode : List.of(SendMode.STANDARD, SendMode.SYNCHRONOUS, SendMode.BUFFERED)) {
        List<Particle> mine = new ArrayList<>(particles(count + world.rank()));
        Request send = lists.async().send(mine, right, count, mode);
        mine.clear();
        Status status = new Status();
        assertThat(lists.receive(ANY_SOURCE, count, status)).isEqualTo(particles(count + left));
        assertThat(status.source()).isEqualTo(left);
        send.await();
      }
      assertThat(lists.sendReceive(particles(count), right, 1, left, 1)).hasSize(count);
    }
    assertThat(lists.sendReceive(null, right, 1, left, 1)).isNull();
    assertThat(lists.sendReceive(particles(1), NULL_RANK, 1, NULL_RANK, 1)).isNull();
  }

  @Case
  static void postedReceiveHasNoSizeToGuess(Communicator world) throws IOException {
    ObjectChannel<String> texts = world.objects(String.class);
    String text = "0123456789".repeat(1_000_000);
    Pending<String> pending = world.rank() == 1 ? texts.async().receive(0, 0) : null;
    Signal sent = Signal.open(world);
    if (world.rank() == 0) {
      texts.send(text, 1, 0, SendMode.SYNCHRONOUS);
      sent.raise();
    } else {
      sent.await();
      assertThat(pending.get().equals(text)).isTrue();
      assertThat(pending.get()).isSameAs(pending.get());
    }
  }

  @Case(ranks = 4)
  static void wildcardsMatchTheirStatus(Communicator world) {
    try (Communicator reversed = world.split(0, -world.rank())) {
      var lists = reversed.objects(new ObjectType<List<Integer>>() {});
      int rank = reversed.rank();
      if (rank > 0) {
        lists.send(Collections.nCopies(1000 * rank, rank), 0, 10 + rank);
        return;
      }
      var receives =
          Stream.generate(() -> lists.async().receive(ANY_SOURCE, ANY_TAG)).limit(3).toList();
      Request[] requests = receives.toArray(Request[]::new);
      List<Integer> sources = new ArrayList<>();
      for (int index; (index = Request.waitAny(requests)) != Request.NONE_ACTIVE; ) {
        int source = requests[index].status().source();
        assertThat(requests[index].status().tag()).isEqualTo(10 + source);
        assertThat(receives.get(index).get()).isEqualTo(Collections.nCopies(1000 * source, source));
        sources.add(source);
      }
      assertThat(sources).containsExactlyInAnyOrder(1, 2, 3);
    }
  }

  @Case
  static void filtersAndCodecs(Communicator world) {
    ObjectChannel<Task> tasks = world.objects(Task.class);
    int peer = 1 - world.rank();
    Task old = new Task("old", new Legacy());
    expectFailure(
        world,
        ErrorKind.OBJECT,
        "sendReceive",
        () -> tasks.sendReceive(old, peer, 0, peer, 0),
        Legacy.class.getName(),
        Task.class.getName() + ".detail");
    for (var wider : List.of(tasks.allowing(Legacy.class), tasks.allowing(n -> n.endsWith("cy")))) {
      assertThat(((Legacy) wider.sendReceive(old, peer, 0, peer, 0).detail).number).isEqualTo(7);
    }
    Codec<Path> paths =
        new Codec<>() {
          @Override
          public void write(Path path, DataOutputStream output) throws IOException {
            output.writeUTF(path.toString());
          }

          @Override
          public Path read(DataInputStream input) throws IOException {
            return Path.of(input.readUTF());
          }
        };
    Task file = new Task("file", Path.of("a", "b"));
    expectFailure(
        world,
        ErrorKind.OBJECT,
        "send",
        () -> tasks.send(file, peer, 0),
        file.detail.getClass().getName(),
        Task.class.getName() + ".detail");
    assertThat(tasks.with(Path.class, paths).sendReceive(file, peer, 0, peer, 0)).isEqualTo(file);
    expectUsable(world);
  }

  @Case
  static void mistakes(Communicator world) {
    ObjectChannel<String> texts = world.objects(String.class);
    int peer = 1 - world.rank();
    for (int length : new int[] {0, 300_000}) {
      Request[] sends = {
        texts.async().send("x".repeat(length), peer, 1),
        world.async().send(Span.of(new int[length]), peer, 2),
        world.async().send(Span.of(new byte[length]), peer, 3),
        world.objects(long[].class).async().send(new long[length], peer, 4)
      };
      Span numbers = Span.of(new int[100_000]);
      expectFailure(
          world, ErrorKind.TYPE, "receive", () -> world.receive(numbers, peer, 1), "object", "INT");
      expectFailure(
          world, ErrorKind.TYPE, "receive", () -> texts.receive(peer, 2), "object", "INT");
      expectFailure(world, ErrorKind.TYPE, "receive", () -> texts.receive(peer, 3), "object");
      Pending<String> wrong = texts.async().receive(peer, 4);
      for (int turn = 0; turn < 2; turn++) {
        expectFailure(
            world, ErrorKind.TYPE, "receive", () -> wrong.get(), "long[]", "java.lang.String");
      }
      Request.waitAll(sends);
    }
    expectFailure(world, ErrorKind.RANK, "send", () -> texts.send("x", 2, 0), 2);
    expectFailure(
        world, ErrorKind.TAG, "sendReceive", () -> texts.sendReceive("x", peer, 0, peer, -5), -5);
    Pending<String> unwanted = texts.async().receive(peer, 9);
    unwanted.cancel();
    assertThat(unwanted.await().isCancelled()).isTrue();
    expectFailure(world, ErrorKind.REQUEST, "receive", () -> unwanted.get(), "cancelled");
    expectUsable(world);
  }

  @Case(needs = Case.Needs.GIGABYTES)
  static void objectPastTwoGibibytes(Communicator world) {
    var rows = world.objects(new ObjectType<List<long[]>>() {});
    long[] row = new long[Effort.huge(8 << 20)];
    Arrays.setAll(row, i -> i * 0x9e37_79b9_7f4a_7c15L);
    if (world.rank() == 0) {
      rows.send(Collections.nCopies(33, row), 1, 0);
      return;
    }
    Status status = new Status();
    List<long[]> copies = rows.receive(0, 0, status);
    assertThat(status.bytes()).isGreaterThan(32L * Long.BYTES * row.length);
    assertThat(copies.stream().filter(copy -> Arrays.equals(copy, row)).count()).isEqualTo(33);
  }
}
