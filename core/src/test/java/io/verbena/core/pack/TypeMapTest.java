package io.verbena.core.pack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.Datatype;
import io.verbena.Element;
import io.verbena.MpiException;
import io.verbena.Span;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What datatypes and spans say of themselves, against the naive type map. */
class TypeMapTest {
  private static void forRandomTypes(Consumer<NaiveType> check) {
    for (int seed = 0; seed < 3000; seed++) {
      NaiveType naive = new RandomTypes(new Random(seed), null).next(seed % 5);
      try {
        check.accept(naive);
      } catch (AssertionError | RuntimeException failure) {
        throw new AssertionError("seed " + seed + ": " + naive.datatype(), failure);
      }
    }
  }

  @Test
  void sizeBoundsAndMaskAgree() {
    forRandomTypes(
        naive -> {
          Datatype type = naive.datatype();
          assertThat(type.size()).isEqualTo(naive.bytes().length);
          assertThat(type.lowerBound()).isEqualTo(naive.lowerBound());
          assertThat(type.extent()).isEqualTo(naive.extent());
          assertThat(type.trueLowerBound()).isEqualTo(naive.trueLowerBound());
          assertThat(type.trueExtent()).isEqualTo(naive.trueUpperBound() - naive.trueLowerBound());
          assertThat(type.elementMask())
              .isEqualTo(
                  naive.entries().stream()
                      .mapToInt(entry -> entry.element().mask())
                      .reduce(0, (a, b) -> a | b));
        });
  }

  @Test
  void elementCountsAgreeAtEveryByte() {
    forRandomTypes(
        naive -> {
          long[] expected = new long[2 * naive.bytes().length + 1];
          Arrays.fill(expected, 1, expected.length, -1);
          int bytes = 0;
          int elements = 0;
          for (NaiveType.Entry entry : new NaiveType(null).add(0, 2, naive).entries()) {
            bytes += entry.element().bytes();
            expected[bytes] = ++elements;
          }
          long[] actual = new long[expected.length];
          Arrays.setAll(actual, naive.datatype()::elementsIn);
          assertThat(Arrays.mismatch(actual, expected)).isEqualTo(-1);
        });
  }

  @Test
  void fingerprintsFollowTheElementsAndNotTheConstruction() {
    Map<List<Element>, Integer> seen = new HashMap<>();
    forRandomTypes(
        naive -> {
          List<Element> prefix = new ArrayList<>();
          long bytes = 0;
          for (NaiveType.Entry entry : new NaiveType(null).add(0, 3, naive).entries()) {
            if (prefix.size() == 40) {
              break;
            }
            prefix.add(entry.element());
            bytes += entry.element().bytes();
            int fingerprint = naive.datatype().fingerprint(bytes);
            assertThat(seen.computeIfAbsent(List.copyOf(prefix), _ -> fingerprint))
                .isEqualTo(fingerprint);
            if (Set.copyOf(prefix).size() == 1) {
              assertThat(fingerprint).isEqualTo(entry.element().mask());
            } else {
              assertThat(Integer.bitCount(fingerprint & 0xff)).isGreaterThan(1);
            }
          }
        });
    assertThat(seen.values().stream().filter(fingerprint -> fingerprint > 0xff).toList())
        .hasSizeGreaterThan(1000)
        .doesNotHaveDuplicates();
  }

  @Test
  void spansFitExactlyAndKnowTheirForm() {
    forRandomTypes(
        naive -> {
          NaiveType all = new NaiveType(null).add(0, 3, naive);
          long[] bytes = all.bytes();
          long offset = Math.max(0, -all.trueLowerBound());
          MemorySegment memory =
              MemorySegment.ofArray(new byte[(int) (offset + Math.max(0, all.trueUpperBound()))]);
          Span span = Span.of(memory, offset, naive.datatype(), 3);

          assertThat(span.isContiguous())
              .isEqualTo(IntStream.range(0, bytes.length).allMatch(i -> bytes[i] == bytes[0] + i));
          if (!span.isWritableTarget()) {
            assertThat(Arrays.stream(bytes).distinct().count()).isLessThan(bytes.length);
          }
          if (offset > 0) {
            assertThatThrownBy(() -> Span.of(memory, offset - 1, naive.datatype(), 3))
                .isInstanceOf(MpiException.class);
          }
          if (all.trueUpperBound() > 0) {
            MemorySegment shorter = memory.asSlice(1);
            assertThatThrownBy(() -> Span.of(shorter, offset, naive.datatype(), 3))
                .isInstanceOf(MpiException.class);
          }
        });
  }
}
