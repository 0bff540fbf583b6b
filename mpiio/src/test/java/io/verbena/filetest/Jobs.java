package io.verbena.filetest;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.ErrorKind;
import io.verbena.Mpi;
import io.verbena.MpiException;
import io.verbena.Program;
import io.verbena.file.FileMode;
import io.verbena.file.FileView;
import io.verbena.file.ParallelFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What the tests of files share. They lie outside its package, as a program does. */
final class Jobs {
  /** Only a hang takes this long. */
  private static final Duration TIMEOUT = Duration.ofMinutes(10);

  private Jobs() {}

  static void run(int ranks, Program program) {
    run(ranks, Map.of(), program);
  }

  static void run(int ranks, Map<String, String> settings, Program program) {
    assertTimeoutPreemptively(TIMEOUT, () -> Mpi.runInThreads(ranks, settings, program));
  }

  /** A file that is deleted on closing, and so is never forced to the disk. */
  static ParallelFile temporary(Communicator ranks, Path path, Map<String, String> hints) {
    Set<FileMode> modes = Set.of(FileMode.CREATE, FileMode.READ_WRITE, FileMode.DELETE_ON_CLOSE);
    return ParallelFile.open(ranks, path, modes, hints);
  }

  /** Blocks of so many items, dealt to the ranks in turn. */
  static FileView interleaved(Communicator ranks, Datatype element, long items) {
    Datatype block = element.contiguous(items);
    return new FileView(
        ranks.rank() * block.size(), element, block.resized(0, ranks.size() * block.size()));
  }

  static void assertFails(ErrorKind kind, ThrowingCallable call, String... words) {
    assertThatExceptionOfType(MpiException.class)
        .isThrownBy(call)
        .withMessageContainingAll(words)
        .extracting(MpiException::kind)
        .isEqualTo(kind);
  }
}
