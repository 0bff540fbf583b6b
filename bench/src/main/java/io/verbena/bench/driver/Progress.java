package io.verbena.bench.driver;

import io.verbena.bench.Row;
import java.io.Console;
import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A bar on standard error if there is a terminal, and otherwise nothing. Any thread may call. */
final class Progress implements AutoCloseable {
  private static final int WIDTH = 79;

  /** Drawing takes a core from a rank, so it is rare. */
  private static final int REDRAW_MILLIS = 1000;

  private @Nullable ProgressBar bar;
  private boolean endsInBar;

  @SuppressWarnings("SystemConsoleNull") // JDK 25 gives null again where there is no terminal.
  synchronized void start(long rows) {
    Console console = System.console();
    if (console != null && console.isTerminal()) {
      bar =
          new ProgressBarBuilder()
              .setInitialMax(rows)
              .setStyle(ProgressBarStyle.ASCII)
              .setUpdateIntervalMillis(REDRAW_MILLIS)
              .setConsumer(new ConsoleProgressBarConsumer(System.err, WIDTH))
              .build();
      endsInBar = true;
    }
  }

  synchronized void advance(Row measured) {
    if (bar != null) {
      bar.step().setExtraMessage("%-14s".formatted(measured.benchmark()));
      endsInBar = true;
    }
  }

  /** For other text, which should start a line. */
  synchronized void makeRoom() {
    if (endsInBar) {
      System.err.println();
      endsInBar = false;
    }
  }

  @Override
  public synchronized void close() {
    if (bar != null) {
      bar.close();
      bar = null;
      endsInBar = false;
    }
  }
}
