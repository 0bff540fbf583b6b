package io.verbena.file;

import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.ErrorHandler;
import io.verbena.ErrorKind;
import io.verbena.Group;
import io.verbena.MpiException;
import io.verbena.Request;
import io.verbena.Span;
import io.verbena.Status;
import io.verbena.provider.Profiler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A file that the ranks of a communicator have opened together, with its blocking reads and writes.
 * Any thread may call, but all ranks make its collective calls in one order. A collective call that
 * fails on one rank throws on all. An interrupt ends no call, and stays set. An access owns its
 * buffer until it completes.
 *
 * {@snippet :
 * try (ParallelFile file = ParallelFile.open(world, path, FileMode.CREATE, FileMode.WRITE_ONLY)) {
 *   file.setView(new FileView(0, Datatype.DOUBLE, myPartOfTheArray));
 *   file.writeAll(Span.of(values));
 * }
 * }
 */
public final class ParallelFile extends FileAccess<Status> implements AutoCloseable {
  private final Communicator world;
  private final Group group;
  private final Handle handle;
  private final Accesses accesses;
  private final AtomicReference<@Nullable Request> begun = new AtomicReference<>();
  private volatile FileErrorHandler errorHandler = FileErrorHandler.THROW;
  private volatile boolean closed;

  private interface Call<T> {
    T run() throws IOException;
  }

  private ParallelFile(Communicator opener, Handle handle) {
    world = opener.job().world();
    this.handle = handle;
    group = opener.group();
    accesses = new Accesses(handle);
  }

  /** Collectively opens a file. All ranks name the same file and modes. */
  public static ParallelFile open(Communicator ranks, Path path, FileMode... modes) {
    return open(ranks, path, Set.copyOf(Arrays.asList(modes)), Map.of());
  }

  /** The same, with {@linkplain #setInfo hints}. */
  public static ParallelFile open(
      Communicator ranks, Path path, Set<FileMode> modes, Map<String, String> hints) {
    Profiler.CURRENT.enterFile("open");
    try {
      return new ParallelFile(ranks, Handle.open(ranks, path, modes, hints));
    } catch (MpiException failure) {
      throw Failures.inCall(ranks.job().world().rank(), "open", path, failure);
    } finally {
      Profiler.CURRENT.leaveFile();
    }
  }

  /** Deletes a file, which must exist. It is not collective. */
  public static void delete(Path path) {
    try {
      Disk.refuseFolder(path);
      Files.delete(path);
    } catch (IOException failure) {
      throw Failures.inCall("delete", path, failure);
    }
  }

  public Path path() {
    return handle.path;
  }

  public Set<FileMode> modes() {
    return handle.modes;
  }

  /** The ranks that opened it. */
  public Group group() {
    return group;
  }

  /**
   * The same accesses as requests, which advance while the program computes. Pointers move at once,
   * but for an ordered access. A collective's mistakes show when its request is waited for.
   */
  public FileAccess<Request> async() {
    return new Requests(false);
  }

  /** MPI's split collectives: as {@link #async}, one at a time, and {@link #end} waits for it. */
  public FileAccess<Request> begin() {
    return new Requests(true);
  }

  /** Waits for the access that was {@linkplain #begin begun}. */
  public Status end() {
    Request request = begun.getAndSet(null);
    if (request == null) {
      throw failed("end", new MpiException(ErrorKind.REQUEST, "no access has begun"));
    }
    return request.await();
  }

  /** In bytes. */
  public long size() {
    return call("size", handle.store::size);
  }

  /** Collectively cuts the file off, or extends it with zeros. No pointer moves. */
  public void resize(long bytes) {
    collectively(
        "resize", () -> handle.changeSize("resize", bytes, () -> handle.store.resize(bytes)));
  }

  /**
   * Collectively reserves disk space for the first bytes, and extends the file if it is shorter.
   */
  public void preallocate(long bytes) {
    collectively(
        "preallocate",
        () -> handle.changeSize("preallocate", bytes, () -> handle.store.preallocate(bytes)));
  }

  /**
   * Collectively waits for all accesses, puts what any rank has written on the disk, and makes it
   * visible to all. It needs no barrier beside it.
   */
  public void sync() {
    collectively("sync", () -> handle.sync(accesses));
  }

  /** The hints that Verbena acts on, with the values that hold. */
  public Map<String, String> info() {
    return handle.rules.hints().inForce();
  }

  /** Collectively adds hints, or replaces those with the same keys. Unknown ones are ignored. */
  public void setInfo(Map<String, String> hints) {
    collectively("setInfo", () -> handle.setInfo(hints));
  }

  public FileView view() {
    return handle.rules.tiling().view;
  }

  /**
   * Collectively sets each rank's view, and puts all pointers at its start. The representation is
   * the same on all ranks.
   */
  public void setView(FileView view) {
    setView(view, Map.of());
  }

  /** The same, and adds these hints. */
  public void setView(FileView view, Map<String, String> hints) {
    collectively("setView", () -> handle.setView(view, hints));
  }

  /** The extent in bytes that a type has in the view's representation. */
  public long extentOf(Datatype type) {
    return view().representation().inFile(type).extent();
  }

  public boolean isAtomic() {
    return handle.rules.atomic();
  }

  /** Collectively chooses whether accesses that overlap take effect whole, one after another. */
  public void setAtomic(boolean atomic) {
    collectively("setAtomic", () -> handle.setAtomic(atomic));
  }

  /** This rank's pointer, in items of the element type. */
  public long position() {
    return call("position", handle.pointer::get);
  }

  /** Moves this rank's pointer. The offset counts items of the element type. */
  public void seek(long offset, Whence whence) {
    run(
        "seek",
        () -> {
          handle.requireSeekable();
          handle.pointer.set(handle.target(handle.pointer.get(), offset, whence));
        });
  }

  /** The pointer that all ranks share, in items of the element type. */
  public long sharedPosition() {
    return call("sharedPosition", handle.shared::get);
  }

  /** Collectively moves the shared pointer. All ranks pass the same values. */
  public void seekShared(long offset, Whence whence) {
    collectively("seekShared", () -> handle.seekShared(offset, whence));
  }

  /** Where an item of the view lies, in bytes from the start of the file. */
  public long byteOffset(long offset) {
    return call("byteOffset", () -> handle.byteOffset(offset));
  }

  public FileErrorHandler errorHandler() {
    return errorHandler;
  }

  public void setErrorHandler(FileErrorHandler handler) {
    errorHandler = handler;
  }

  /** Collectively does what {@link #sync} does, and closes it. A second call does nothing. */
  @Override
  public void close() {
    if (!closed) {
      run("close", () -> handle.close(accesses, this::stop));
    }
  }

  private void stop() {
    closed = true;
    accesses.stop();
  }

  @Override
  public String toString() {
    return "ParallelFile[" + handle.path + ", " + handle.modes + "]";
  }

  @Override
  Status make(AccessKind kind, long offset, Span span) {
    return call(
        kind.call,
        () -> {
          Status moved = accesses.run(kind, offset, span);
          Profiler.CURRENT.carry(moved.bytes());
          return moved;
        });
  }

  void abort(MpiException failure) {
    ErrorHandler.ABORT.onError(world, failure);
  }

  private <T> T call(String name, Call<T> call) {
    Profiler.CURRENT.enterFile(name);
    try {
      if (closed) {
        throw new MpiException(ErrorKind.CLOSED, "the file is closed");
      }
      return call.run();
    } catch (IOException | MpiException | OutOfMemoryError thrown) {
      throw failed(name, thrown);
    } finally {
      Profiler.CURRENT.leaveFile();
    }
  }

  private void run(String name, Failures.Step step) {
    call(
        name,
        () -> {
          step.run();
          return this;
        });
  }

  private void collectively(String name, Failures.Step step) {
    run(
        name,
        () -> {
          accesses.awaitAll();
          step.run();
        });
  }

  private MpiException failed(String name, Throwable thrown) {
    MpiException failure = Failures.inCall(world.rank(), name, handle.path, thrown);
    errorHandler.onError(this, failure);
    return failure;
  }

  private final class Requests extends FileAccess<Request> {
    private final boolean split;

    Requests(boolean split) {
      this.split = split;
    }

    @Override
    Request make(AccessKind kind, long offset, Span span) {
      return call(kind.call, () -> start(kind, offset, span));
    }

    private Request start(AccessKind kind, long offset, Span span) {
      if (split && begun.get() != null) {
        throw new MpiException(ErrorKind.REQUEST, "the access that has begun must end first");
      }
      Request request =
          accesses.start(
              kind, offset, span, failure -> errorHandler.onError(ParallelFile.this, failure));
      if (split) {
        begun.set(request);
      }
      return request;
    }
  }
}
