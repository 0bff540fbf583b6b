package io.verbena.objects;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.Codec;
import io.verbena.ObjectType;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.ZonedDateTime;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Properties;
import java.util.Set;
import java.util.Stack;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.Vector;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RoundTripTest {
  private static final ObjectFormat<Object> ANY = ObjectFormat.of(Object.class);

  private record Particle(double x, double y, long id) {}

  private record Pair<A, B>(A first, B second) {}

  @SuppressWarnings("ArrayRecordComponent")
  private record Spread(String name, int... values) {}

  private enum Operator {
    PLUS {},
    MINUS {}
  }

  private static Object copy(Object value) {
    return ANY.decode(ANY.encode(value));
  }

  @Test
  void aSerializingFormatKeepsSharingCyclesAndClasses() {
    ObjectFormat<Object> format = ANY.serializing();
    int[] row = {1, 2};
    List<Object> cycle = new ArrayList<>(List.of(row));
    cycle.add(cycle);
    Object[] sent = {row, cycle, Arrays.asList("a"), null};
    sent[3] = sent;
    Object[] items = (Object[]) format.decode(format.encode(sent));
    assertThat(((List<?>) items[1]).get(0) == items[0]).isTrue();
    assertThat(((List<?>) items[1]).get(1) == items[1]).isTrue();
    assertThat(items[2]).hasSameClassAs(sent[2]);
    assertThat(((Object[]) items[3])[0]).isSameAs(items[0]);

    int[][] shared = (int[][]) format.decode(format.encode(new int[][] {row, row}));
    assertThat(shared[0]).containsExactly(1, 2).isSameAs(shared[1]);
    int[][] apart = {row, row.clone()};
    assertThat(format.encode(apart).byteSize()).isEqualTo(ANY.encode(apart).byteSize());
  }

  @Test
  void theHeadOfAnArrayTellsItsLength() {
    assertThat(
            ObjectFormat.arrayLength(ANY.encode(new String[70_000]).asSlice(0, ObjectFormat.HEAD)))
        .isEqualTo(70_000);
    assertThat(ObjectFormat.arrayLength(ANY.serializing().encode(new Object[] {List.of()})))
        .isEqualTo(1);
    assertThat(ObjectFormat.arrayLength(ANY.encode(List.of(1)))).isEqualTo(-1);
  }

  @Test
  void randomTreesArriveEqualFromAnyMemory() {
    for (int seed = 0; seed < 400; seed++) {
      Object value = new RandomObjects(seed).next(4);
      MemorySegment message = ANY.encode(value);
      MemorySegment inLarger =
          MessageMemory.take(message.byteSize() + 6).asSlice(3, message.byteSize());
      assertThat(ANY.decode(inLarger.copyFrom(message))).as("seed %d", seed).isEqualTo(value);
      try (Arena arena = Arena.ofConfined()) {
        MemorySegment outside = arena.allocate(message.byteSize()).copyFrom(message);
        assertThat(ANY.decode(outside)).as("seed %d", seed).isEqualTo(value);
      }
      // Later seeds get it back, with nothing of use in it.
      MessageMemory.give(message.fill((byte) -1));
    }
  }

  @Test
  void recordsOfPrimitivesTravelFlatOverManyPages() {
    var format = ObjectFormat.of(new ObjectType<List<Particle>>() {});
    List<Particle> particles =
        IntStream.range(0, 100_000).mapToObj(i -> new Particle(i, -i, 7L * i)).toList();
    MemorySegment message = format.encode(particles);
    assertThat(message.byteSize()).isBetween(2_400_000L, 2_400_100L);
    assertThat(format.decode(message)).isEqualTo(particles);
    assertThat(format.decode(Arena.ofAuto().allocate(message.byteSize()).copyFrom(message)))
        .isEqualTo(particles);
  }

  @Test
  void oddRecordsEnumsAndArraysKeepTheirClasses() {
    record Local(Operator operator) {}
    Object[] values = {
      new Pair<>(new Local(Operator.MINUS), List.of(1L)),
      new Particle[][] {{new Particle(1, 2, 3), null}, {}},
      new Comparable<?>[] {"a", 1},
      new Operator[] {Operator.PLUS},
      new byte[] {-1},
      new char[] {'\ud800'},
      new short[] {-2},
      new long[] {-3},
      new float[] {-0f},
      ZonedDateTime.parse("2027-01-02T03:04:05+01:00[Europe/Paris]"),
      new AbstractMap.SimpleEntry<>(null, 1)
    };
    for (Object value : values) {
      assertThat(copy(value)).isEqualTo(value).hasSameClassAs(value);
    }
    assertThat(((Spread) copy(new Spread("s", 1, 2))).values()).containsExactly(1, 2);
    assertThat((Throwable) copy(new IllegalStateException("why"))).hasMessage("why");
    assertThat(ObjectFormat.of(int.class).decode(ANY.encode(5))).isEqualTo(5);
  }

  @Test
  void publicCollectionsKeepTheirClassAndOrder() {
    List<String> words = List.of("b", "c", "a");
    Stream.<Collection<String>>of(
            new ArrayList<>(),
            new LinkedList<>(),
            new Stack<>(),
            new Vector<>(),
            new CopyOnWriteArrayList<>(),
            ConcurrentHashMap.newKeySet(),
            new ConcurrentSkipListSet<>(Comparator.reverseOrder()),
            new TreeSet<>(String.CASE_INSENSITIVE_ORDER.reversed()),
            new LinkedHashSet<>(),
            new HashSet<>(),
            new PriorityQueue<>(Comparator.reverseOrder()),
            new ConcurrentLinkedQueue<>(),
            new ConcurrentLinkedDeque<>(),
            new ArrayDeque<>(),
            new LinkedBlockingQueue<>(5))
        .forEach(
            collection -> {
              assertThat(copy(collection)).hasSameClassAs(collection).hasToString("[]");
              collection.addAll(words);
              assertThat(copy(collection))
                  .hasSameClassAs(collection)
                  .hasToString(collection.toString());
            });
    Stream.<Map<? super DayOfWeek, ? super String>>of(
            new EnumMap<DayOfWeek, String>(DayOfWeek.class),
            new IdentityHashMap<>(),
            new ConcurrentHashMap<>(),
            new ConcurrentSkipListMap<>(),
            new TreeMap<DayOfWeek, String>(Comparator.naturalOrder()),
            new LinkedHashMap<>(),
            new HashMap<>(),
            new Properties())
        .forEach(
            map -> {
              assertThat(copy(map)).hasSameClassAs(map).isEqualTo(map);
              map.put(DayOfWeek.FRIDAY, "x");
              assertThat(copy(map)).hasSameClassAs(map).hasToString("{FRIDAY=x}");
            });
    for (var set : List.of(EnumSet.noneOf(Operator.class), EnumSet.of(Operator.MINUS))) {
      assertThat(copy(set)).hasSameClassAs(set).isEqualTo(set);
    }
  }

  @Test
  void viewsArriveAsCopiesAndUnmodifiableOnesStaySo() {
    Particle one = new Particle(1, 2, 3);
    TreeMap<Integer, Particle> map = new TreeMap<>(Map.of(1, one, 2, one, 3, one));
    assertThat(copy(Arrays.asList(one, null))).isInstanceOf(ArrayList.class);
    assertThat(copy(map.values())).isEqualTo(List.of(one, one, one));
    assertThat(copy(map.entrySet())).isEqualTo(map.entrySet());
    assertThat(copy(map.descendingKeySet())).isInstanceOf(TreeSet.class).hasToString("[3, 2, 1]");
    assertThat(copy(map.headMap(2))).isInstanceOf(TreeMap.class).isEqualTo(Map.of(1, one));
    for (Object fixed :
        List.of(
            List.of(one),
            Set.of(1, 2, 3, 4, 5),
            Map.of(1, one, 2, one),
            Collections.nCopies(2, one),
            Collections.singleton(one),
            Collections.unmodifiableSortedMap(map),
            Collections.unmodifiableSortedSet(map.navigableKeySet()))) {
      Object twice = copy(copy(fixed));
      assertThat(twice).isEqualTo(fixed).hasToString(fixed.toString());
      assertThatThrownBy(twice instanceof Map<?, ?> m ? m::clear : ((Collection<?>) twice)::clear)
          .isInstanceOf(UnsupportedOperationException.class);
    }
  }

  private static final class Node implements Serializable {
    private static final long serialVersionUID = 1;
    final List<Node> neighbours = new ArrayList<>();
    final List<Node> view = Collections.unmodifiableList(neighbours);
  }

  @Test
  void onlySerializableObjectsKeepTheirIdentity() {
    Node first = new Node();
    Node second = new Node();
    first.neighbours.add(second);
    second.neighbours.add(first);
    var nodes = ObjectFormat.of(new ObjectType<List<Node>>() {});
    List<Node> graph = nodes.decode(nodes.encode(List.of(first, second)));
    assertThat(graph.get(0).view).containsExactly(graph.get(1));
    assertThat(graph.get(1).neighbours).containsExactly(graph.get(0));

    int[] shared = {1};
    int[][] rows = (int[][]) copy(new int[][] {shared, shared});
    assertThat(rows[0]).isEqualTo(rows[1]).isNotSameAs(rows[1]);
  }

  @Test
  void codecsApplyAtAnyDepthAndBeforeAllElse() {
    Codec<Path> paths =
        new Codec<>() {
          @Override
          public void write(Path path, DataOutputStream output) throws IOException {
            output.writeBytes(path.toString());
            output.close();
          }

          @Override
          public Path read(DataInputStream input) throws IOException {
            return Path.of(new String(input.readAllBytes(), UTF_8));
          }
        };
    Codec<Particle> idsOnly =
        new Codec<>() {
          @Override
          public void write(Particle particle, DataOutputStream output) throws IOException {
            output.writeLong(particle.id);
          }

          @Override
          public Particle read(DataInputStream input) throws IOException {
            return new Particle(0, 0, input.readLong());
          }
        };
    ObjectFormat<Object> format = ANY.with(Path.class, paths).with(Particle.class, idsOnly);
    Object files = new Pair<>(Path.of("a"), new Path[] {Path.of("b".repeat(700_000)), null});
    Pair<?, ?> copied = (Pair<?, ?>) format.decode(format.encode(files));
    assertThat(copied.first).isEqualTo(Path.of("a"));
    assertThat(copied.second).isEqualTo(((Pair<?, ?>) files).second);
    assertThat(format.decode(format.encode(List.of(new Particle(1, 2, 3)))))
        .isEqualTo(List.of(new Particle(0, 0, 3)));
    assertThatThrownBy(() -> ANY.decode(format.encode(files)))
        .hasMessageContainingAll("codec for java.nio.file.Path", "Pair.first");
  }
}
