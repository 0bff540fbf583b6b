package io.verbena;

import static io.verbena.Communicator.NULL_RANK;
import static io.verbena.Communicator.UNDEFINED;
import static io.verbena.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Group.Range;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GroupTest {
  private static final int VIEWER = 5;
  private static final Group TEN = group(IntStream.range(0, 10).toArray());

  private static Group group(int... members) {
    return Group.ofJobRanks(members, VIEWER);
  }

  private static List<Integer> members(Group group) {
    return IntStream.range(0, group.size()).map(group::jobRank).boxed().toList();
  }

  private static Group any(Random random) {
    List<Integer> ranks = new ArrayList<>(members(TEN));
    Collections.shuffle(ranks, random);
    return group(ranks.stream().limit(random.nextInt(11)).mapToInt(rank -> rank).toArray());
  }

  @Test
  void algebraKeepsTheFirstGroupsOrder() {
    Random random = new Random(1);
    for (int trial = 0; trial < 500; trial++) {
      Group first = any(random);
      Group second = any(random);
      List<Integer> left = members(first);
      List<Integer> right = members(second);

      assertThat(members(first.union(second)))
          .isEqualTo(Stream.concat(left.stream(), right.stream()).distinct().toList());
      assertThat(members(first.intersection(second)))
          .isEqualTo(left.stream().filter(right::contains).toList());
      assertThat(members(first.difference(second)))
          .isEqualTo(left.stream().filter(rank -> !right.contains(rank)).toList());
      assertThat(first.rank()).isEqualTo(left.contains(VIEWER) ? left.indexOf(VIEWER) : UNDEFINED);
      for (int rank = 0; rank < first.size(); rank++) {
        int place = right.indexOf(left.get(rank));
        assertThat(first.translate(rank, second)).isEqualTo(place < 0 ? UNDEFINED : place);
      }
    }
  }

  @Test
  void ranksCountWithinTheGroup() {
    Group odd = group(9, 7, 5, 3, 1);

    assertThat(members(odd.include(4, 2))).containsExactly(1, 5);
    assertThat(odd.include(4, 2).rank()).isEqualTo(1);
    assertThat(members(odd.exclude(4, 2))).containsExactly(9, 7, 3);
    assertThat(odd.include().size()).isZero();
    assertThat(odd.translate(NULL_RANK, TEN)).isEqualTo(NULL_RANK);
  }

  @Test
  void rangesRunEitherWayAndNeedNotHitTheirLast() {
    Range[] ranges = {new Range(9, 4, -2), new Range(0, 5, 4), new Range(1, 1, -3)};

    assertThat(members(TEN.includeRanges(ranges))).containsExactly(9, 7, 5, 0, 4, 1);
    assertThat(members(TEN.excludeRanges(ranges))).containsExactly(2, 3, 6, 8);
    assertThat(members(TEN.includeRanges(new Range(3, 11, Integer.MAX_VALUE)))).containsExactly(3);
  }

  @Test
  void comparesMembersAndOrder() {
    assertThat(group(1, 2)).isEqualTo(TEN.include(1, 2)).hasSameHashCodeAs(TEN.include(1, 2));
    assertThat(group(1, 2).compare(group(1, 2))).isEqualTo(Similarity.IDENTICAL);
    assertThat(group(1, 2).compare(group(2, 1))).isEqualTo(Similarity.SIMILAR);
    assertThat(group(1, 2).compare(group(1, 3))).isEqualTo(Similarity.UNEQUAL);
    assertThat(group(1, 2).compare(group(1, 2, 3))).isEqualTo(Similarity.UNEQUAL);
  }

  @Test
  void refusesRanksThatAreOutsideOrRepeated() {
    assertRefused(() -> TEN.include(10), ErrorKind.RANK, "10");
    assertRefused(() -> TEN.exclude(-1), ErrorKind.RANK, "-1");
    assertRefused(() -> TEN.translate(12, TEN), ErrorKind.RANK, "12");
    assertRefused(() -> TEN.include(3, 4, 3), ErrorKind.RANK, "same rank");
    assertRefused(() -> TEN.includeRanges(new Range(0, 4, 0)), ErrorKind.RANK, "stride=0");
    assertRefused(() -> TEN.includeRanges(new Range(4, 0, 1)), ErrorKind.RANK, "never");
    assertRefused(
        () -> TEN.includeRanges(new Range(0, Integer.MAX_VALUE, 1)), ErrorKind.RANK, "10");
    assertRefused(
        () -> TEN.excludeRanges(new Range(0, 4, 2), new Range(4, 5, 1)), ErrorKind.RANK, "same");
  }
}
