package tour;

import java.util.Arrays;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/**
 * What the programs share. They use nothing but the JDK and {@code mpi}, to run on either library.
 */
class Checks {
  static final int RANKS = 4;

  /** Whether to try also what the original gets wrong or refuses. */
  static boolean beyondOriginal;

  static int passed;

  final Intracomm world = MPI.COMM_WORLD;
  final int rank = world.Rank();
  final int right = (rank + 1) % RANKS;
  final int left = (rank + RANKS - 1) % RANKS;

  static int[] ints(int... values) {
    return values;
  }

  static int[] counting(int first, int length) {
    int[] values = new int[length];
    Arrays.setAll(values, index -> first + index);
    return values;
  }

  static Object[] all(Object... values) {
    return values;
  }

  /** Compares the values as a list prints them, without brackets and commas. */
  static void expect(Object expected, Object... actual) {
    String wanted = text(all(expected));
    if (!text(actual).equals(wanted)) {
      throw new AssertionError("expected " + wanted + ", but got " + text(actual));
    }
    passed++;
  }

  private static String text(Object[] values) {
    return Arrays.deepToString(values).replaceAll("[\\[\\],]", "").replaceAll(" +", " ").strip();
  }

  /** The message must name this rank, the line that made the call, and these words. */
  void refused(String words, Runnable call) {
    try {
      call.run();
    } catch (MPIException e) {
      String message = e.getMessage();
      StackTraceElement caller =
          Arrays.stream(e.getStackTrace())
              .filter(frame -> frame.getClassName().startsWith(Checks.class.getPackageName()))
              .findFirst()
              .orElseThrow();
      String place = " at " + caller.getFileName() + ":" + caller.getLineNumber() + ": ";
      if (message.startsWith("rank " + rank + ": ")
          && message.contains(place)
          && message.contains(words)) {
        passed++;
        return;
      }
      throw new AssertionError("expected" + place + words, e);
    }
    throw new AssertionError("expected a refusal: " + words);
  }
}
