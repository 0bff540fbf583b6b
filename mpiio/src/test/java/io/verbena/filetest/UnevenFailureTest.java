package io.verbena.filetest;

import static io.verbena.filetest.Jobs.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Operations;
import io.verbena.Request;
import io.verbena.file.FileMode;
import io.verbena.file.ParallelFile;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A death can fail a collective on some of the living ranks, and leave it whole on the others. */
class UnevenFailureTest {
  @TempDir Path folder;

  /** Runs before each call on the file's own communicator, or on a request of that. */
  private interface Listener {
    void before(String call);
  }

  /** Making a window is the one step that all living ranks agree on. */
  @Test
  void openingEndsWithItsWindow() throws Exception {
    Path path = Files.write(folder.resolve("log"), new byte[12]);
    Jobs.run(
        2,
        world -> {
          List<String> calls = new ArrayList<>();
          Communicator watched = watch(world, Communicator.class, calls::add);
          try (var file = ParallelFile.open(watched, path, FileMode.WRITE_ONLY, FileMode.APPEND)) {
            assertThat(calls.lastIndexOf("allGather")).isLessThan(calls.indexOf("allocateWindow"));
            assertThat(file.position()).isEqualTo(12);
            assertThat(file.sharedPosition()).isEqualTo(12);
          }
        });
  }

  /** Rank 0 has met the other, and so goes on to close the window, which waits for the living. */
  @Test
  void aRankThatFailsToMeetStillClosesTheWindow() {
    Jobs.run(
        2,
        world -> {
          boolean[] isClosing = {false};
          // Rank 1 hears of it in the first meeting, and rank 0 only at the second.
          String fatalCall = world.rank() == 1 ? "await" : "allGather";
          int[] callsToPass = {world.rank() == 1 ? 0 : 1};
          Listener deathAsItCloses =
              call -> {
                if (isClosing[0] && call.equals(fatalCall) && callsToPass[0]-- == 0) {
                  throw new MpiException(ErrorKind.PEER_LOST, "rank 2 is lost");
                }
              };
          Communicator watched = watch(world, Communicator.class, deathAsItCloses);
          ParallelFile file =
              ParallelFile.open(watched, folder.resolve("x"), FileMode.CREATE, FileMode.READ_WRITE);
          isClosing[0] = true;
          assertFails(ErrorKind.PEER_LOST, file::close, "rank 2 is lost");
        });
  }

  /** The object, and whatever communicators and requests come of it, with a listener. */
  private static <T> T watch(Object target, Class<T> type, Listener listener) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (_, method, arguments) -> forward(target, method, arguments, listener)));
  }

  private static Object forward(Object target, Method method, Object[] arguments, Listener listener)
      throws Throwable {
    listener.before(method.getName());
    Object result;
    try {
      result = method.invoke(target, arguments);
    } catch (InvocationTargetException failure) {
      throw failure.getCause();
    }
    Class<?> type = method.getReturnType();
    boolean leadsOn = List.of(Communicator.class, Operations.class, Request.class).contains(type);
    return leadsOn ? watch(result, type, listener) : result;
  }
}
