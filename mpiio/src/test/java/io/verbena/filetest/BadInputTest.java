package io.verbena.filetest;

import static io.verbena.Datatype.BYTE;
import static io.verbena.Datatype.DOUBLE;
import static io.verbena.Datatype.INT;
import static io.verbena.file.FileMode.CREATE;
import static io.verbena.file.FileMode.EXCLUSIVE;
import static io.verbena.file.FileMode.READ_ONLY;
import static io.verbena.file.FileMode.READ_WRITE;
import static io.verbena.file.FileMode.SEQUENTIAL;
import static io.verbena.file.FileMode.WRITE_ONLY;
import static io.verbena.file.ParallelFile.open;
import static io.verbena.filetest.Jobs.assertFails;
import static io.verbena.filetest.Jobs.interleaved;
import static io.verbena.filetest.Jobs.temporary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Program;
import io.verbena.Request;
import io.verbena.Span;
import io.verbena.file.FileView;
import io.verbena.file.ParallelFile;
import io.verbena.file.Representation;
import io.verbena.file.Whence;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In each collective call here, at most one rank is at fault. */
class BadInputTest {
  private static final Span ONE = Span.of(new int[1]);

  @TempDir Path folder;
  private Path path;

  @BeforeEach
  void makeFile() throws Exception {
    path = Files.write(folder.resolve("data"), new byte[8]);
  }

  @Test
  void openingNamesThePathAndTheCauseOnEveryRank() {
    Path missing = folder.resolve("missing");
    Jobs.run(
        3,
        world -> {
          boolean odd = world.rank() == 1;
          assertFails(
              ErrorKind.NO_SUCH_FILE,
              () -> open(world, missing, READ_ONLY),
              "rank " + world.rank() + ": open(" + missing + ") at BadInputTest.java:",
              "No such file");
          assertFails(
              ErrorKind.NO_SUCH_FILE,
              () -> open(world, odd ? missing : path, CREATE, READ_WRITE),
              odd ? "missing" : "on rank 1");
          assertFails(
              ErrorKind.NO_SUCH_FILE,
              () -> open(world, missing.resolve("a"), CREATE, READ_WRITE),
              "a)");
          assertFails(
              ErrorKind.FILE_EXISTS,
              () -> open(world, path, CREATE, EXCLUSIVE, WRITE_ONLY),
              "exists");
          assertFails(ErrorKind.BAD_FILE, () -> open(world, folder, READ_ONLY), "directory");
          assertFails(ErrorKind.MODE, () -> open(world, path, CREATE), "exactly one");
          assertFails(ErrorKind.MODE, () -> open(world, path, CREATE, READ_ONLY), "create");
          assertFails(
              ErrorKind.MODE, () -> open(world, path, SEQUENTIAL, READ_WRITE), "SEQUENTIAL");
          assertFails(
              ErrorKind.MISMATCH,
              () -> open(world, path, odd ? READ_ONLY : READ_WRITE),
              "READ_ONLY",
              "READ_WRITE");
          assertFails(
              ErrorKind.ARGUMENT,
              () -> temporary(world, missing, Map.of("cb_nodes", odd ? "many" : "1")),
              "cb_nodes is 'many'");
          assertFails(
              ErrorKind.MISMATCH,
              () -> temporary(world, missing, Map.of("cb_nodes", odd ? "2" : "1")),
              "cb_nodes=2");
        });
    assertThat(missing).doesNotExist();
    assertFails(ErrorKind.NO_SUCH_FILE, () -> ParallelFile.delete(missing), missing.toString());
    assertFails(ErrorKind.BAD_FILE, () -> ParallelFile.delete(folder), "directory");
    assertFails(ErrorKind.UNSUPPORTED, () -> Representation.named("xdr"), "'xdr'");
  }

  @Test
  void anInvalidViewLeavesTheFormerInForce() {
    Jobs.run(
        2,
        world -> {
          try (ParallelFile file = temporary(world, path, Map.of())) {
            refuse(world, file, INT.blockIndexed(1, new long[] {0, 5, 2}), "starts before");
            refuse(world, file, INT.vector(3, 1, 4).resized(0, 4), "extent 4");
            refuse(world, file, INT.resized(0, 0), "extent 0");
            refuse(world, file, INT.vector(2, 3, 2), "twice");
            refuse(world, file, INT.blockIndexed(1, new long[] {-1}), "byte -4");
            refuse(world, file, DOUBLE, "whole items of INT");
            refuse(world, file, BYTE.contiguous(6), "whole items of INT");
            assertFails(
                ErrorKind.ARGUMENT,
                () -> file.setView(new FileView(-world.rank(), INT, INT)),
                "-1");
            Representation own =
                world.rank() == 0 ? Representation.NATIVE : Representation.EXTERNAL32;
            assertFails(
                ErrorKind.MISMATCH,
                () -> file.setView(new FileView(0, INT, INT, own)),
                "external32");
            assertThat(file.view()).isEqualTo(FileView.BYTES);
          }
        });
  }

  private void refuse(Communicator world, ParallelFile file, Datatype type, String cause) {
    FileView view = new FileView(0, INT, world.rank() == 1 ? type : INT);
    assertFails(ErrorKind.TYPE, () -> file.setView(view), path.toString(), type.toString(), cause);
  }

  @Test
  void aMistakeInACollectiveReachesAllRanksAndTheirHandlers() {
    Jobs.run(
        2,
        world -> {
          boolean odd = world.rank() == 1;
          List<MpiException> handled = new CopyOnWriteArrayList<>();
          ParallelFile file = open(world, path, READ_WRITE);
          file.setErrorHandler((_, failure) -> handled.add(failure));
          file.setView(interleaved(world, INT, 1));
          assertFails(
              ErrorKind.ARGUMENT, () -> file.writeAtAll(-world.rank(), ONE), "negative: -1");
          Request far = file.async().readAtAll(odd ? Long.MAX_VALUE / 9 : 0, ONE);
          assertFails(ErrorKind.ARGUMENT, far::await, path.toString(), "2^62");
          Span doubles = odd ? Span.of(new double[1]) : ONE;
          assertFails(ErrorKind.TYPE, () -> file.writeOrdered(doubles), "1 DOUBLE", "INT");
          Span constant = odd ? Span.of(MemorySegment.ofArray(new int[1]).asReadOnly()) : ONE;
          assertFails(ErrorKind.BUFFER, () -> file.readAll(constant), "read-only");
          assertFails(
              ErrorKind.MISMATCH,
              odd ? () -> file.readAll(ONE) : file::close,
              "rank 0 is in close, but rank 1 is in readAll");
          assertFails(ErrorKind.MISMATCH, () -> file.resize(world.rank()), "resize(1)");
          assertFails(ErrorKind.ARGUMENT, () -> file.preallocate(-1), "-1 bytes");
          assertFails(ErrorKind.ARGUMENT, () -> file.seekShared(-1, Whence.START), "outside");
          assertFails(ErrorKind.ARGUMENT, () -> file.seek(-9, Whence.END), "outside");
          assertFails(ErrorKind.REQUEST, file::end, "no access");
          var _ = file.begin().readAtAll(0, Span.of(new int[1]));
          assertFails(ErrorKind.REQUEST, () -> file.begin().readAll(ONE), "must end");
          assertThat(file.end().bytes()).isEqualTo(4);
          file.close();
          file.close();
          assertFails(ErrorKind.CLOSED, () -> file.async().read(ONE), "closed");
          assertThat(handled).hasSize(12);
        });
    assertThat(path).hasBinaryContent(new byte[8]);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void closingDoesNotHideAnExceptionOfOneRank(boolean inCollective) {
    RuntimeException mistake = new IllegalStateException("the program's own");
    Program program =
        world -> {
          ParallelFile file = open(world, path, READ_WRITE);
          if (world.rank() == 1) {
            world.receive(Span.empty(), 0, 0);
          }
          try {
            var _ = inCollective ? file.async().writeAll(ONE) : file.write(ONE);
            throw mistake;
          } finally {
            file.close();
          }
        };
    assertThatThrownBy(() -> Jobs.run(2, program)).isSameAs(mistake);
  }

  @Test
  void modesForbidWhatTheyLeaveOut() {
    Jobs.run(
        2,
        world -> {
          try (ParallelFile file = open(world, path, READ_ONLY)) {
            assertFails(ErrorKind.READ_ONLY, () -> file.write(ONE), path.toString(), "READ_ONLY");
            assertFails(ErrorKind.READ_ONLY, () -> file.resize(0), "READ_ONLY");
            // Nobody waits for this one, so the next sync tells of it.
            var _ = file.async().writeAll(ONE);
            assertFails(ErrorKind.READ_ONLY, file::sync, "a nonblocking write has failed");
          }
          try (ParallelFile file = open(world, path, WRITE_ONLY, SEQUENTIAL)) {
            assertFails(ErrorKind.ACCESS, () -> file.readShared(ONE), "WRITE_ONLY");
            assertFails(ErrorKind.UNSUPPORTED, () -> file.writeAt(0, ONE), "SEQUENTIAL");
            assertFails(ErrorKind.UNSUPPORTED, () -> file.seekShared(0, Whence.END), "SEQUENTIAL");
          }
        });
  }

  @Test
  @SuppressWarnings("MustBeClosedChecker") // When it closes is the point.
  void anArenaClosedUnderAWriteFailsItAndLeavesNoStaleBytes() throws Exception {
    byte[] old = new byte[8000];
    Arrays.fill(old, (byte) 1);
    Files.write(path, old);
    Jobs.run(
        2,
        world -> {
          try (ParallelFile file = open(world, path, READ_WRITE)) {
            file.setView(interleaved(world, INT, 1), Map.of("cb_buffer_size", "1000"));
            Arena arena = Arena.ofShared();
            Span ones = Span.of(arena.allocate(4000).fill((byte) 1));
            if (world.rank() == 0) {
              world.barrier();
            }
            Request write = file.async().writeAll(ones);
            if (world.rank() == 1) {
              arena.close();
              world.barrier();
            }
            assertFails(ErrorKind.BUFFER, write::await, path.toString(), "arena is closed");
            assertThat(file.readAtAll(0, Span.of(new int[1000])).count(INT)).isEqualTo(1000);
          }
        });
    assertThat(path).hasBinaryContent(old);
  }
}
