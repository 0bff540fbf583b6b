package io.verbena.stalls;

import io.verbena.stalls.RankState.Flag;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One round of answers, by rank. */
record JobState(List<RankState> ranks) {
  static final RankState ENDED =
      new RankState(0, 0, Set.of(Flag.values()), List.of(), List.of(), List.of());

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

  /** Ranks that have all come to the end are about to be let go. */
  boolean isStalled() {
    return all(Flag.STALLED) && !all(Flag.FINISHING);
  }

  private boolean all(Flag flag) {
    return ranks.stream().allMatch(rank -> rank.is(flag));
  }

  boolean hasHope() {
    return ranks.stream().anyMatch(rank -> !rank.hopes().isEmpty());
  }

  boolean isUnmovedSince(JobState earlier) {
    return agree(earlier, RankState::moves);
  }

  boolean haveThreadsRunSince(JobState earlier) {
    return !agree(earlier, RankState::pauses);
  }

  boolean waitsAsIn(JobState earlier) {
    return agree(earlier, RankState::waits);
  }

  private boolean agree(JobState other, Function<RankState, Object> part) {
    return ranks.stream().map(part).toList().equals(other.ranks.stream().map(part).toList());
  }
}
