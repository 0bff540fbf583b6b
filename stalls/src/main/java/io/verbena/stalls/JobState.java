package io.verbena.stalls;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One round of answers, by rank. */
record JobState(List<RankState> ranks) {
  static final RankState ENDED = new RankState(0, true, true, List.of(), List.of(), List.of());

  private static final RankState SILENT =
      RankState.busy("no answer: not yet in init(), stopped, or collecting garbage");

  static JobState parse(List<@Nullable String> answers) {
    List<RankState> ranks = new ArrayList<>();
    for (String answer : answers) {
      ranks.add(
          answer == null
              ? SILENT
              : answer.equals(StallWatch.ENDED) ? ENDED : RankState.parse(answer));
    }
    return new JobState(ranks);
  }

  boolean isStalled() {
    return ranks.stream().allMatch(RankState::stalled)
        && ranks.stream().anyMatch(rank -> !rank.waits().isEmpty());
  }

  boolean areLinksClear() {
    return ranks.stream().allMatch(RankState::linksClear);
  }

  boolean hasHope() {
    return ranks.stream().anyMatch(rank -> !rank.hopes().isEmpty());
  }

  boolean isUnmovedSince(JobState earlier) {
    return agree(earlier, RankState::stamp);
  }

  boolean waitsAsIn(JobState earlier) {
    return agree(earlier, RankState::waits);
  }

  private boolean agree(JobState other, Function<RankState, Object> part) {
    return ranks.stream().map(part).toList().equals(other.ranks.stream().map(part).toList());
  }
}
