package io.verbena.conformance;

import static io.verbena.Datatype.INT;

import io.verbena.ArrayOrder;
import io.verbena.Datatype;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * A nested datatype of ints that covers none twice, beside a plain list of where they lie.
 *
 * @param positions in ints, in the order in which they are packed
 */
record RandomType(Datatype datatype, List<Integer> positions) {
  static RandomType next(Random random, int depth) {
    if (depth == 0) {
      return new RandomType(INT, List.of(0));
    }
    RandomType item = next(random, depth - 1);
    Datatype old = item.datatype;
    int count = random.nextInt(1, 4);
    int length = random.nextInt(1, 3);
    List<Integer> places = new ArrayList<>();
    Datatype datatype =
        switch (random.nextInt(5)) {
          case 0 -> {
            int stride = (length + random.nextInt(3)) * (random.nextInt(4) == 0 ? -1 : 1);
            IntStream.range(0, count).forEach(block -> addBlock(places, block * stride, length));
            yield old.vector(count, length, stride);
          }
          case 1 -> {
            List<Integer> slots = new ArrayList<>(List.of(-3, 0, 2, 4, 7));
            Collections.shuffle(slots, random);
            long[] lengths = random.longs(count, 1, 3).toArray();
            long[] starts = slots.stream().limit(count).mapToLong(slot -> slot).toArray();
            IntStream.range(0, count)
                .forEach(i -> addBlock(places, slots.get(i), (int) lengths[i]));
            yield old.indexed(lengths, starts);
          }
          case 2 -> {
            places.add(0);
            long before = 4L * random.nextInt(3);
            yield old.resized(old.lowerBound() - before, old.extent() + before + 4L * length);
          }
          case 3 -> {
            IntStream.range(0, count).forEach(row -> addBlock(places, 3 * row + 4, length));
            long[] sizes = {count + 1L, 3};
            Datatype box =
                old.subarray(sizes, new long[] {count, length}, new long[] {1, 1}, ArrayOrder.C);
            yield box.resized(old.lowerBound(), box.extent());
          }
          default -> {
            addBlock(places, 0, count);
            yield old.contiguous(count);
          }
        };
    return new RandomType(datatype, item.at(places.stream().mapToInt(i -> i)).boxed().toList());
  }

  private static void addBlock(List<Integer> places, int start, int length) {
    IntStream.range(start, start + length).forEach(places::add);
  }

  /** Where the ints of so many consecutive items lie. */
  int[] positions(int items) {
    return at(IntStream.range(0, items)).toArray();
  }

  private IntStream at(IntStream places) {
    int extent = (int) datatype.extent() / Integer.BYTES;
    return places.flatMap(place -> positions.stream().mapToInt(each -> place * extent + each));
  }
}
