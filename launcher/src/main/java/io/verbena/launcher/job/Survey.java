package io.verbena.launcher.job;

import io.verbena.launcher.rank.ControlMessage;
import io.verbena.launcher.rank.ControlMessage.Kind;
import io.verbena.launcher.support.Quietly;
import io.verbena.stalls.StallWatch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Asks all ranks what they are doing, for a {@link StallWatch}. Any thread may call. */
final class Survey implements StallWatch.Job {
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private final int size;
  private final Referee referee;
  private final Consumer<ControlMessage> toAll;
  private final Consumer<String> notes;
  private final BlockingQueue<ControlMessage> answers = new LinkedBlockingQueue<>();
  private final StallWatch watch;
  private int request;

  Survey(int size, Referee referee, Consumer<ControlMessage> toAll, Consumer<String> notes) {
    this.size = size;
    this.referee = referee;
    this.toAll = toAll;
    this.notes = notes;
    this.watch = new StallWatch(this);
  }

  StallWatch watch() {
    return watch;
  }

  void hear(ControlMessage answer) {
    answers.add(answer);
  }

  @Override
  public synchronized List<@Nullable String> describeAll() {
    List<@Nullable String> descriptions = new ArrayList<>();
    BitSet awaited = new BitSet();
    for (int rank = 0; rank < size; rank++) {
      descriptions.add(null);
      awaited.set(rank, referee.hasJoined(rank) && !referee.hasEnded(rank));
    }
    toAll.accept(new ControlMessage(Kind.DESCRIBE, ControlMessage.ALL, ++request));
    Quietly.run(() -> collect(awaited, descriptions));
    for (int rank = 0; rank < size; rank++) {
      if (descriptions.get(rank) == null && referee.hasEnded(rank)) {
        descriptions.set(rank, StallWatch.ENDED);
      }
    }
    return descriptions;
  }

  /**
   * Patience runs from the last answer, so that a large job or a slow link has the time it takes.
   */
  private void collect(BitSet awaited, List<@Nullable String> descriptions)
      throws InterruptedException {
    while (!awaited.isEmpty()) {
      ControlMessage answer = answers.poll(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
      if (answer == null) {
        return;
      }
      if (answer.number() == request) {
        awaited.clear(answer.rank());
        descriptions.set(answer.rank(), answer.data().length == 0 ? null : answer.text());
      }
    }
  }

  @Override
  public void warn(String report) {
    notes.accept(report);
  }

  @Override
  public void end(String report) {
    referee.fail(1, report);
  }
}
