package io.verbena.launcher.remote;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The launcher's standard input, for a rank on another host. It is read ahead, whether the rank
 * wants it or not, so it leaves a terminal alone while the job is in the background: a read would
 * stop the launcher. An interrupt ends a read. For one thread.
 */
public final class ForegroundInput extends FilterInputStream {
  private static final long LOOK_MILLIS = 200;

  private final boolean isTerminal = isTerminal();

  public ForegroundInput() {
    super(Channels.newInputStream(new FileInputStream(FileDescriptor.in).getChannel()));
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    try {
      while (isTerminal && isInBackground()) {
        Thread.sleep(LOOK_MILLIS);
      }
    } catch (InterruptedException e) {
      throw new InterruptedIOException();
    }
    return super.read(bytes, offset, length);
  }

  private static boolean isTerminal() {
    try {
      return Files.readSymbolicLink(Path.of("/proc/self/fd/0"))
          .toString()
          .matches("/dev/(pts|tty).*");
    } catch (IOException unknown) {
      return false;
    }
  }

  /** After the name come: state, parent, group, session, terminal, and the terminal's group. */
  private static boolean isInBackground() throws IOException {
    String status = Files.readString(Path.of("/proc/self/stat"));
    String[] fields = status.substring(status.lastIndexOf(')') + 2).split(" ", -1);
    return !fields[5].equals("-1") && !fields[5].equals(fields[2]);
  }
}
