package io.verbena.dist;

import static java.util.Objects.requireNonNull;

import io.verbena.Attribute;
import io.verbena.Blocks;
import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.Epoch;
import io.verbena.ErrorHandler;
import io.verbena.Mpi;
import io.verbena.MpiException;
import io.verbena.Op;
import io.verbena.PersistentRequest;
import io.verbena.Request;
import io.verbena.Span;
import io.verbena.Window;
import io.verbena.file.FileMode;
import io.verbena.file.ParallelFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;

/** Programs whose calls and traffic {@link ProfileIT} knows. */
final class Profiled {
  static final long LATE_MILLIS = 300;
  static final String MARKUP = "<script>alert(1)</script>";

  private static final int THREADS = 3;
  private static final int TURNS = 600;

  private Profiled() {}

  static void main(String[] arguments) {
    Mpi.run(
        world -> {
          IO.println(System.getProperty("jdk.jfr.repository"));
          switch (arguments[0]) {
            case "known" -> known(world);
            case "deadlock" -> deadlock(world);
            case "death" -> death(world);
            case "receive" -> world.receive(Span.of(new int[10]), 0, 0);
            default -> world.barrier();
          }
        });
  }

  /** On three ranks. The reversed communicator shows that the page has world ranks. */
  private static void known(Communicator world) throws Exception {
    try (Communicator reversed = requireNonNull(world.split(0, -world.rank()))) {
      inThreads(reversed);
      requests(world);
      collectives(reversed);
      window(reversed);
      callbacks(reversed);
    }
    file(world);
    late(world);
  }

  /** From world rank 2 to 0: 1,800 messages of 24 bytes. */
  private static void inThreads(Communicator reversed) throws InterruptedException {
    List<Thread> threads = new ArrayList<>();
    for (int index = 0; index < THREADS; index++) {
      int tag = index;
      Runnable work =
          () -> {
            Span span = Span.of(new double[3]);
            for (int turn = 0; turn < TURNS; turn++) {
              if (reversed.rank() == 0) {
                reversed.send(span, 2, tag);
              } else if (reversed.rank() == 2) {
                reversed.receive(span, Communicator.ANY_SOURCE, tag);
              }
            }
          };
      threads.add(index == 0 ? Thread.startVirtualThread(work) : Thread.ofPlatform().start(work));
    }
    for (Thread thread : threads) {
      thread.join();
    }
  }

  /** From 0 to 1: five of 100 bytes and one of 7. From 1 to 0: an object. */
  private static void requests(Communicator world) {
    if (world.rank() == 0) {
      try (PersistentRequest send = world.persistent().send(Span.of(new byte[100]), 1, 0)) {
        for (int turn = 0; turn < 5; turn++) {
          send.start();
          send.await();
        }
      }
      world.async().send(Span.of(new byte[7]), 1, 1).await();
      world.send(Span.of(new byte[9]), Communicator.NULL_RANK, 0);
      world.objects(byte[].class).receive(1, 2);
    } else if (world.rank() == 1) {
      Request[] receives = new Request[5];
      for (int turn = 0; turn < receives.length; turn++) {
        receives[turn] = world.async().receive(Span.of(new byte[4096]), 0, 0);
      }
      Request.waitAll(receives);
      world.matchedProbe(0, 1).receive(Span.of(new byte[64]));
      world.objects(byte[].class).send(new byte[5000], 0, 2);
    }
  }

  /** World rank 2 broadcasts 1,000 bytes, and each gives 12, 8 and 4 to world ranks 0, 1 and 2. */
  private static void collectives(Communicator reversed) {
    reversed.broadcast(Span.of(new byte[1000]), 0);
    int own = reversed.rank() + 1;
    reversed
        .async()
        .allToAllv(
            Blocks.of(Span.of(new int[6]), new int[] {1, 2, 3}),
            Blocks.of(Span.of(new int[3 * own]), new int[] {own, own, own}))
        .await();
    for (int turn = 0; turn < TURNS; turn++) {
      reversed.allReduceLong(turn, Op.SUM);
    }
  }

  /** World rank 1 puts 32 bytes and adds a long at world rank 2, and gets 16 bytes from it. */
  private static void window(Communicator reversed) {
    try (Window window = reversed.allocateWindow(Datatype.LONG, 8)) {
      if (reversed.rank() == 1) {
        try (Epoch _ = window.lockExclusive(0)) {
          window.put(Span.of(new long[4]), 0, 0);
          window.fetchAndAdd(0, 4, 1);
          window.async().get(Span.of(new long[2]), 0, 5).await();
        }
      }
    }
  }

  /** The program must not be able to tell that it is watched. */
  @SuppressWarnings("ReferenceEquality")
  private static void callbacks(Communicator reversed) {
    List<Communicator> seen = new ArrayList<>();
    Attribute<Communicator> key = Attribute.named("key", (_, _) -> null, (on, _) -> seen.add(on));
    reversed.setAttribute(key, reversed);
    seen.add(reversed.attribute(key));
    reversed.setAttribute(key, null);
    ErrorHandler handler = (on, _) -> seen.add(on);
    reversed.setErrorHandler(handler);
    try {
      reversed.send(Span.of(new byte[1]), 99, 0);
    } catch (MpiException expected) {
      IO.println(expected.getMessage());
    }
    if (seen.size() != 3
        || !seen.stream().allMatch(each -> each == reversed)
        || reversed.errorHandler() != handler
        || reversed.job().world() != reversed.self().job().world()) {
      throw new AssertionError(seen);
    }
  }

  private static void file(Communicator world) {
    try (ParallelFile file =
        ParallelFile.open(world, Path.of("data"), FileMode.CREATE, FileMode.READ_WRITE)) {
      file.writeAtAll(300L * world.rank(), Span.of(new byte[300]));
      file.async().readAtAll(0, Span.of(new byte[50])).await();
    }
  }

  /** Rank 0 waits for a message that has come from rank 2, and for one that rank 1 holds back. */
  private static void late(Communicator world) throws InterruptedException {
    Span nothing = Span.empty();
    if (world.rank() == 0) {
      world.probe(2, 5);
      Request punctual = world.async().receive(nothing, 2, 5);
      Request tardy = world.async().receive(nothing, Communicator.ANY_SOURCE, 6);
      Thread waiter = Thread.ofPlatform().start(() -> Request.waitAll(punctual, tardy));
      while (!isParked(waiter)) {
        Thread.sleep(1);
      }
      world.send(nothing, 1, 4);
      waiter.join();
    } else if (world.rank() == 1) {
      world.receive(nothing, 0, 4);
      Thread.sleep(LATE_MILLIS);
      world.send(nothing, 0, 6);
    } else {
      world.send(nothing, 0, 5);
    }
  }

  private static boolean isParked(Thread thread) {
    return Stream.of(thread.getStackTrace())
            .map(frame -> frame.getClassName() + "." + frame.getMethodName())
            .filter(name -> name.matches(".*(Unsafe\\.park|core\\.Waiting\\.finish)"))
            .count()
        >= 2;
  }

  private static void deadlock(Communicator world) {
    world.setName(MARKUP);
    Window window = world.allocateWindow(Datatype.LONG, 1);
    if (world.rank() == 0) {
      window.fence();
    } else {
      world.receive(Span.of(new int[1]), 0, 7);
    }
  }

  /** Rank 1 dies with no word, and rank 0 runs on for ever. */
  private static void death(Communicator world) throws InterruptedException {
    if (world.rank() == 1) {
      world.receive(Span.of(new byte[77]), 0, 0);
      Runtime.getRuntime().halt(9);
    }
    world.send(Span.of(new byte[77]), 1, 0);
    while (world.failedGroup().size() == 0) {
      Thread.sleep(20);
    }
    IO.println("alone");
    new CountDownLatch(1).await();
  }
}
