package io.verbena.layer;

import static io.verbena.Datatype.INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.Blocks;
import io.verbena.Datatype;
import io.verbena.Span;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SpanCacheTest {
  private final SpanCache cache = new SpanCache();

  @Test
  void answersAreThoseOfTheFactoryThoughSlotsCollide() {
    Random random = new Random(8);
    List<Object> storages =
        List.of(new int[99], new int[99], new byte[400], IntBuffer.allocate(99));
    List<Datatype> types = List.of(INT, INT.vector(2, 1, 2), Datatype.BYTE);
    for (int turn = 0; turn < 50_000; turn++) {
      Object storage = storages.get(random.nextInt(storages.size()));
      Datatype type = types.get(random.nextInt(types.size()));
      int offset = random.nextInt(30);
      int count = random.nextInt(1, 20);
      Span cached = cache.span(storage, offset, type, count);
      assertThat(factsOf(cached)).isEqualTo(factsOf(Storages.spanOf(storage, offset, type, count)));
    }
  }

  private static List<Object> factsOf(Span span) {
    return List.of(span.storage(), span.shapeOrigin(), span.datatype(), span.count());
  }

  /** Only a collection between the two calls can make them differ. */
  @Test
  void aRepeatedQuestionGetsTheSameObject() {
    ByteBuffer buffer = ByteBuffer.allocateDirect(64);
    int[] counts = {1, 2};
    int spans = 0;
    int blocks = 0;
    for (int turn = 0; turn < 10; turn++) {
      spans += cache.span(buffer, 4, INT, 2).equals(cache.span(buffer, 4, INT, 2)) ? 1 : 0;
      Blocks first = cache.blocks(buffer, 0, INT, 2, counts, null);
      blocks += first.equals(cache.blocks(buffer, 0, INT, 2, counts, null)) ? 1 : 0;
    }
    assertThat(List.of(spans, blocks)).allMatch(hits -> hits >= 5);
  }

  @Test
  void blocksFollowCountsThatChangeInTheirArray() {
    int[] array = new int[3];
    int[] counts = {1, 2, 99};
    assertThat(cache.blocks(array, 0, INT, 2, counts, null).displacement(1)).isOne();
    counts[0] = 2;
    counts[1] = 1;
    assertThat(cache.blocks(array, 0, INT, 2, counts, null).displacement(1)).isEqualTo(2);
    assertThat(cache.blocks(array, 0, INT, 2, counts, new int[] {1, 0}).displacement(1)).isZero();
    assertThatThrownBy(() -> cache.blocks(array, 0, INT, 2, counts, new int[] {2, 0}))
        .isInstanceOf(OutsideArrayException.class)
        .hasMessageContaining("holds 3 INT");
  }
}
