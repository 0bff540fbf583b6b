package io.verbena.launcher.job;

import io.verbena.launcher.support.Pump;
import io.verbena.spi.Threads;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Merges the ranks' output into one stream of whole lines, and adds or changes no byte.
 *
 * <p>An unfinished line is shown after a moment, since it may be a prompt. Its source then has the
 * floor: the others wait for the line's end, but only for so long. Any thread may call.
 */
final class LineMerger {
  private static final long PROMPT_NANOS = Duration.ofMillis(50).toNanos();

  /** A source that has this much waiting is made to wait too. */
  static final int HELD_BYTES = 1 << 20;

  private final WritableByteChannel sink;
  private final long patienceNanos;
  private final Consumer<IOException> onFailure;

  /** The sources that hold bytes, the longest waiting first. */
  private final Set<Source> holding = new LinkedHashSet<>();

  private @Nullable Source floor;
  private long floorSince;
  private @Nullable Thread timer;
  private long nanosWriting;
  private boolean midLine;
  private boolean broken;

  /**
   * @param patience how long whole lines wait for another source's unfinished one
   * @param onFailure hears of the first failed write, after which output is dropped
   */
  LineMerger(WritableByteChannel sink, Duration patience, Consumer<IOException> onFailure) {
    this.sink = sink;
    this.patienceNanos = patience.toNanos();
    this.onFailure = onFailure;
  }

  /** One rank's stream. One thread at a time may call. */
  final class Source implements Pump.Sink {
    private final boolean prompts;
    private byte[] held = new byte[0];
    private int length;
    private int wholeLength;
    private long heldSince;
    private long urgentSince;
    private boolean ended;

    /** Its current line has been cut into, so there is no use in waiting for the rest. */
    private boolean cut;

    private Source(boolean prompts) {
      this.prompts = prompts;
    }

    @Override
    public void write(byte[] bytes, int count) throws InterruptedException {
      synchronized (LineMerger.this) {
        boolean wasUrgent = isUrgent();
        append(bytes, count);
        if (!wasUrgent) {
          urgentSince = now();
        }
        advance();
        while (length >= HELD_BYTES) {
          LineMerger.this.wait();
        }
      }
    }

    @Override
    public void end() {
      synchronized (LineMerger.this) {
        ended = true;
        advance();
      }
    }

    private void append(byte[] bytes, int count) {
      if (holding.add(this)) {
        heldSince = now();
      }
      if (length + count > held.length) {
        held = Arrays.copyOf(held, Math.max(length + count, 2 * length));
      }
      System.arraycopy(bytes, 0, held, length, count);
      for (int i = count - 1; i >= 0; i--) {
        if (bytes[i] == '\n') {
          wholeLength = length + i + 1;
          break;
        }
      }
      length += count;
    }

    /** Whether what it holds is worth cutting into another source's line for. */
    private boolean isUrgent() {
      return length > 0 && (wholeLength > 0 || length >= HELD_BYTES || prompts);
    }

    private void show(int count) {
      emit(held, count);
      System.arraycopy(held, count, held, 0, length - count);
      length -= count;
      cut &= wholeLength == 0;
      wholeLength = 0;
      if (floor == null) {
        floorSince = now();
      }
      floor = midLine && !ended && !cut ? this : null;
      holding.remove(this);
      if (length > 0) {
        holding.add(this);
        heldSince = now();
        urgentSince = heldSince;
      }
    }
  }

  /**
   * @param prompts whether the rank reads input, so that its unfinished lines must come to show
   */
  Source newSource(boolean prompts) {
    return new Source(prompts);
  }

  /** Shows all that is held, and then the launcher's own last lines, if any. */
  synchronized void finish(byte[] lines) {
    floor = null;
    for (Source source : new ArrayList<>(holding)) {
      source.show(source.length);
    }
    if (lines.length > 0) {
      if (midLine) {
        emit(new byte[] {'\n'}, 1);
      }
      emit(lines, lines.length);
    }
    timer = null;
    notifyAll();
  }

  private void advance() {
    showWhatIsDue();
    if (timer == null && !holding.isEmpty()) {
      timer = Threads.start("lines", this::keepTime);
    }
    notifyAll();
  }

  private synchronized void keepTime() {
    try {
      while (Thread.currentThread().equals(timer)) {
        long nanos = showWhatIsDue();
        notifyAll();
        TimeUnit.NANOSECONDS.timedWait(this, nanos);
      }
    } catch (InterruptedException e) {
      timer = null;
    }
  }

  /** Gives the time until more is due. */
  private long showWhatIsDue() {
    Source speaker = floor;
    if (speaker != null && speaker.length > 0) {
      speaker.show(speaker.wholeLength > 0 ? speaker.wholeLength : speaker.length);
    }
    if (floor != null && (floor.ended || patienceLeft() <= 0)) {
      floor.cut = true;
      floor = null;
    }
    if (floor != null) {
      return Math.max(1, patienceLeft());
    }
    for (Source source : new ArrayList<>(holding)) {
      if (source.wholeLength > 0) {
        source.show(source.wholeLength);
      }
    }
    long next = Long.MAX_VALUE;
    for (Source source : new ArrayList<>(holding)) {
      long left = source.heldSince + PROMPT_NANOS - now();
      if (source.ended && source.length < HELD_BYTES) {
        // Its last line will never end, so whatever followed would be joined to it.
        continue;
      }
      if (left > 0 && source.length < HELD_BYTES) {
        next = Math.min(next, left);
      } else {
        source.show(source.length);
        if (floor != null) {
          return Math.max(1, patienceLeft());
        }
      }
    }
    return next;
  }

  private long patienceLeft() {
    long left = Long.MAX_VALUE;
    for (Source source : holding) {
      if (source.isUrgent()) {
        left = Math.min(left, Math.max(source.urgentSince, floorSince) + patienceNanos - now());
      }
    }
    return left;
  }

  /** A clock that stops during writes, because a slow reader is not the ranks' fault. */
  private long now() {
    return System.nanoTime() - nanosWriting;
  }

  private void emit(byte[] bytes, int count) {
    midLine = bytes[count - 1] != '\n';
    long start = System.nanoTime();
    try {
      for (ByteBuffer rest = ByteBuffer.wrap(bytes, 0, count); !broken && rest.hasRemaining(); ) {
        if (sink.write(rest) == 0) {
          // Some parents hand down a pipe that does not block.
          LockSupport.parkNanos(1_000_000);
        }
      }
    } catch (IOException e) {
      broken = true;
      onFailure.accept(e);
    }
    nanosWriting += System.nanoTime() - start;
  }
}
