package io.verbena.objects;

import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;

/** Seeded trees of every kind of value, with arrays wrapped so that equals sees into them. */
final class RandomObjects {
  record Flat(boolean z, byte b, char c, short s, int i, long j, float f, double d) {}

  record Mixed(int before, Object first, String name, Object second, double after) {}

  record Empty() {}

  record Boxed(Object array) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Boxed that
          && array.getClass() == that.array.getClass()
          && Objects.deepEquals(array, that.array);
    }

    @Override
    public int hashCode() {
      return Arrays.deepHashCode(new Object[] {array});
    }
  }

  private final Random random;

  RandomObjects(long seed) {
    random = new Random(seed);
  }

  Object next(int depth) {
    return switch (random.nextInt(depth == 0 ? 1 : 11)) {
      case 0, 1 -> leaf();
      case 2 -> new Mixed(random.nextInt(), next(depth - 1), text(), next(depth - 1), -0.0);
      case 3 -> items(depth);
      case 4 -> new LinkedList<>(items(depth));
      case 5 -> new HashSet<>(items(depth));
      case 6 -> Collections.unmodifiableList(items(depth));
      case 7 -> new Boxed(items(depth).toArray());
      case 8 -> Optional.ofNullable(next(depth - 1));
      case 9 -> map(new HashMap<>(), depth);
      default -> map(new TreeMap<>(Collections.reverseOrder()), depth);
    };
  }

  private Map<String, Object> map(Map<String, Object> map, int depth) {
    items(depth).forEach(item -> map.put(text(), item));
    return map;
  }

  private List<Object> items(int depth) {
    List<Object> items = new ArrayList<>();
    for (int left = random.nextInt(5); left > 0; left--) {
      items.add(next(depth - 1));
      Stream.generate(this::flat).limit(random.nextInt(3)).forEach(items::add);
    }
    return items;
  }

  private Object leaf() {
    long bits = random.nextLong();
    return switch (random.nextInt(19)) {
      case 0 -> null;
      case 1 -> bits > 0;
      case 2 -> (byte) bits;
      case 3 -> (char) bits;
      case 4 -> (short) bits;
      case 5 -> (int) bits;
      case 6 -> bits;
      case 7 -> Float.intBitsToFloat((int) bits);
      case 8 -> Double.longBitsToDouble(bits);
      case 9 -> text();
      case 10 -> DayOfWeek.of(1 + random.nextInt(7));
      case 11 -> flat();
      case 12 -> new Empty();
      case 13 -> new Boxed(random.doubles(length()).toArray());
      case 14 -> new Boxed(new int[][] {random.ints(length()).toArray(), null, {}});
      case 15 -> new Boxed(new boolean[] {bits > 0, true, false});
      case 16 -> new UUID(bits, ~bits);
      case 17 -> BigInteger.valueOf(bits).pow(3);
      default -> Map.entry(text(), Duration.ofNanos(bits));
    };
  }

  private Flat flat() {
    long bits = random.nextLong();
    return new Flat(
        bits > 0, (byte) bits, (char) bits, (short) ~bits, (int) bits, bits, 0.5f, bits / 3.0);
  }

  private int length() {
    return random.nextInt(random.nextInt(40) == 0 ? 40_000 : 12);
  }

  /** Wide text has surrogates without partners. */
  private String text() {
    int bound = random.nextBoolean() ? 0x100 : 0x10000;
    StringBuilder text = new StringBuilder();
    random.ints(length(), 0, bound).forEach(unit -> text.append((char) unit));
    return text.toString();
  }
}
