package io.verbena.file;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One rank's descriptor of a file. It moves all that it is asked to. Any thread may call. */
final class Disk {
  /** A ByteBuffer holds under 2 GiB. */
  private static final long LARGEST_CALL = 1 << 30;

  final boolean readable;
  final boolean writable;

  /** If not, it is a device, such as /dev/null, which has no contents to keep or to sync. */
  final boolean regular;

  /** Tells the file from all others, whatever path it was opened by. */
  final Object identity;

  private final Path path;
  private volatile FileChannel channel;
  private volatile boolean closed;
  private volatile boolean dirty;
  private @Nullable IOException lostData;

  /** Work on the file that can be done again from its start. */
  interface Work {
    long run() throws IOException;
  }

  private Disk(Path path, Set<OpenOption> options) throws IOException {
    this.path = path;
    readable = options.contains(READ);
    writable = options.contains(WRITE);
    channel = FileChannel.open(path, options);
    try {
      BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
      regular = attributes.isRegularFile();
      identity = identityOf(attributes);
    } catch (IOException goneAlready) {
      channel.close();
      throw goneAlready;
    }
    dirty = options.contains(CREATE) || options.contains(CREATE_NEW);
  }

  /** A file for writing is opened for reading too if that is allowed, so that it can be sieved. */
  static Disk open(Path path, Set<FileMode> modes, boolean mayCreate) throws IOException {
    refuseFolder(path);
    Set<OpenOption> options = new HashSet<>(Set.of(READ));
    if (!modes.contains(FileMode.READ_ONLY)) {
      options.add(WRITE);
    }
    if (mayCreate && modes.contains(FileMode.CREATE)) {
      options.add(modes.contains(FileMode.EXCLUSIVE) ? CREATE_NEW : CREATE);
    }
    try {
      return new Disk(path, options);
    } catch (AccessDeniedException denied) {
      if (!modes.contains(FileMode.WRITE_ONLY)) {
        throw denied;
      }
      options.remove(READ);
      return new Disk(path, options);
    }
  }

  static void refuseFolder(Path path) throws IOException {
    if (Files.isDirectory(path)) {
      throw new FileSystemException(path.toString(), null, "Is a directory");
    }
  }

  private Object identityOf(BasicFileAttributes attributes) throws IOException {
    Object key = attributes.fileKey();
    return key != null ? key : path.toRealPath();
  }

  /**
   * Runs work to its end, through any interrupt, which stays set. An interrupt closes a channel for
   * all threads and drops its locks, so the work then starts again on a new one. All other methods
   * that touch the file are for such work.
   */
  long steadily(Work work) throws IOException {
    boolean interrupted = false;
    try {
      while (true) {
        interrupted |= Thread.interrupted();
        try {
          return work.run();
        } catch (ClosedChannelException byInterrupt) {
          reopen();
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private synchronized void reopen() throws IOException {
    if (closed) {
      throw new IOException("the file was closed during the call");
    }
    if (!channel.isOpen()) {
      if (!identity.equals(identityOf(Files.readAttributes(path, BasicFileAttributes.class)))) {
        throw new IOException("an interrupt closed the file, and another now has its path");
      }
      channel =
          FileChannel.open(
              path, readable && writable ? Set.of(READ, WRITE) : Set.of(readable ? READ : WRITE));
    }
  }

  /** Fills the memory, or as much of it as lies before the end of the file. */
  long read(MemorySegment memory, long offset) throws IOException {
    long done = 0;
    while (done < memory.byteSize()) {
      int moved = channel.read(rest(memory, done), offset + done);
      if (moved < 0) {
        break;
      }
      done += moved;
    }
    return done;
  }

  void write(MemorySegment memory, long offset) throws IOException {
    try {
      for (long done = 0; done < memory.byteSize(); ) {
        int moved = channel.write(rest(memory, done), offset + done);
        if (moved == 0) {
          throw new IOException("the file takes no data at byte " + (offset + done));
        }
        done += moved;
      }
    } finally {
      soil();
    }
  }

  private void soil() {
    if (!dirty) {
      dirty = true;
    }
  }

  private static ByteBuffer rest(MemorySegment memory, long done) {
    return memory.asSlice(done, Math.min(LARGEST_CALL, memory.byteSize() - done)).asByteBuffer();
  }

  long size() throws IOException {
    return channel.size();
  }

  void truncate(long size) throws IOException {
    channel.truncate(size);
    soil();
  }

  @Nullable FileLock tryLock(long from, long to, boolean shared) throws IOException {
    return channel.tryLock(from, to - from, shared);
  }

  /** Puts what this rank wrote on the disk. Once that has failed it always fails. */
  void force() throws IOException {
    if (lostData != null) {
      throw lostData;
    }
    if (dirty && regular) {
      dirty = false;
      try {
        channel.force(false);
      } catch (ClosedChannelException byInterrupt) {
        dirty = true;
        throw byInterrupt;
      } catch (IOException failure) {
        // The system reports a failed write-back only once.
        lostData = failure;
        throw failure;
      }
    }
  }

  /** Puts the file's name on the disk, where the system lets a program do that. */
  void forceName() throws IOException {
    try (FileChannel folder = FileChannel.open(Objects.requireNonNull(realPath().getParent()))) {
      folder.force(true);
    } catch (IOException failure) {
      if (!(failure instanceof AccessDeniedException)
          && !"Invalid argument".equals(failure.getMessage())) {
        throw failure;
      }
    }
  }

  /** The program may have renamed the file by now. */
  private Path realPath() throws IOException {
    return Files.exists(path) ? path.toRealPath() : path.toAbsolutePath();
  }

  synchronized void close() throws IOException {
    closed = true;
    channel.close();
  }
}
