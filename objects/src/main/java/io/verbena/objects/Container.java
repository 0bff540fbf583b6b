package io.verbena.objects;

import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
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
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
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
import org.jspecify.annotations.Nullable;

/**
 * The JDK's collections and maps that travel as their items. A public class arrives as itself. A
 * view or a wrapper arrives as the first here that it is an instance of.
 */
enum Container {
  LINKED_LIST(LinkedList.class),
  STACK(Stack.class),
  VECTOR(Vector.class),
  COPY_ON_WRITE_LIST(CopyOnWriteArrayList.class),
  LIST(List.class, ArrayList.class),
  ENUM_SET(EnumSet.class),
  CONCURRENT_SET(ConcurrentHashMap.KeySetView.class),
  SKIP_LIST_SET(ConcurrentSkipListSet.class),
  SORTED_SET(SortedSet.class, TreeSet.class),
  LINKED_SET(LinkedHashSet.class),
  HASH_SET(HashSet.class),
  OTHER_SET(Set.class),
  PRIORITY_QUEUE(PriorityQueue.class),
  CONCURRENT_QUEUE(ConcurrentLinkedQueue.class),
  CONCURRENT_DEQUE(ConcurrentLinkedDeque.class),
  QUEUE(Queue.class, ArrayDeque.class),
  OTHER_COLLECTION(Collection.class),
  ENUM_MAP(EnumMap.class),
  IDENTITY_MAP(IdentityHashMap.class),
  CONCURRENT_MAP(ConcurrentHashMap.class),
  SKIP_LIST_MAP(ConcurrentSkipListMap.class),
  SORTED_MAP(SortedMap.class, TreeMap.class),
  LINKED_MAP(LinkedHashMap.class),
  HASH_MAP(HashMap.class),
  OTHER_MAP(Map.class);

  /** Set in a kind's code if the container cannot be changed. */
  static final int UNMODIFIABLE = 0x40;

  /** The code of a class that is none of these. */
  static final int NONE = -1;

  private static final List<Container> ALL = List.of(values());

  private static final List<String> UNMODIFIABLE_FAMILIES =
      List.of(
          "java.util.ImmutableCollections$",
          "java.util.Collections$Unmodifiable",
          "java.util.Collections$Empty",
          "java.util.Collections$Singleton",
          "java.util.Collections$CopiesList");

  private static final ClassValue<Integer> CODES =
      new ClassValue<>() {
        @Override
        protected Integer computeValue(Class<?> type) {
          return Wire.isOfJdk(type) ? findCode(type) : NONE;
        }
      };

  private final Class<?> family;
  private final Class<?> publicClass;

  Container(Class<?> type) {
    this(type, type);
  }

  Container(Class<?> family, Class<?> publicClass) {
    this.family = family;
    this.publicClass = publicClass;
  }

  static int codeOf(Object value) {
    // These two learn their enum from an item.
    boolean lacksItem =
        (value instanceof EnumSet<?> set && set.isEmpty())
            || (value instanceof EnumMap<?, ?> map && map.isEmpty());
    return lacksItem ? NONE : CODES.get(value.getClass());
  }

  private static int findCode(Class<?> type) {
    boolean isPublic = Modifier.isPublic(type.getModifiers());
    int flag = 0;
    for (String prefix : UNMODIFIABLE_FAMILIES) {
      flag |= type.getName().startsWith(prefix) ? UNMODIFIABLE : 0;
    }
    for (Container kind : ALL) {
      if (isPublic ? kind.publicClass == type : kind.family.isAssignableFrom(type)) {
        return kind.ordinal() | flag;
      }
    }
    return NONE;
  }

  static Container withCode(int code) {
    int index = code & ~UNMODIFIABLE;
    if (index < 0 || index >= ALL.size()) {
      throw Refusal.malformed(code + " is no kind of collection");
    }
    return ALL.get(index);
  }

  boolean isSorted() {
    return switch (this) {
      case SKIP_LIST_SET, SORTED_SET, PRIORITY_QUEUE, SKIP_LIST_MAP, SORTED_MAP -> true;
      default -> false;
    };
  }

  boolean isHashed() {
    return switch (this) {
      case CONCURRENT_SET, LINKED_SET, HASH_SET, OTHER_SET -> true;
      case CONCURRENT_MAP, LINKED_MAP, HASH_MAP, OTHER_MAP -> true;
      default -> false;
    };
  }

  static @Nullable Comparator<?> comparatorOf(Object sorted) {
    if (sorted instanceof SortedSet<?> set) {
      return set.comparator();
    }
    return sorted instanceof SortedMap<?, ?> map
        ? map.comparator()
        : ((PriorityQueue<?>) sorted).comparator();
  }

  @SuppressWarnings({"unchecked", "rawtypes"}) // An EnumSet checks its items itself.
  Collection<?> collect(List<Object> items, @Nullable Comparator<Object> order) {
    return switch (this) {
      case LIST, OTHER_COLLECTION -> new ArrayList<>(items);
      case LINKED_LIST -> new LinkedList<>(items);
      case STACK -> filled(new Stack<>(), items);
      case VECTOR -> new Vector<>(items);
      case COPY_ON_WRITE_LIST -> new CopyOnWriteArrayList<>(items);
      case ENUM_SET -> EnumSet.copyOf((Collection) items);
      case CONCURRENT_SET -> filled(ConcurrentHashMap.newKeySet(items.size()), items);
      case SKIP_LIST_SET -> filled(new ConcurrentSkipListSet<>(order), items);
      case SORTED_SET -> filled(new TreeSet<>(order), items);
      case LINKED_SET, OTHER_SET -> new LinkedHashSet<>(items);
      case HASH_SET -> new HashSet<>(items);
      case PRIORITY_QUEUE -> filled(new PriorityQueue<>(order), items);
      case CONCURRENT_QUEUE -> new ConcurrentLinkedQueue<>(items);
      case CONCURRENT_DEQUE -> new ConcurrentLinkedDeque<>(items);
      case QUEUE -> new ArrayDeque<>(items);
      default -> throw Refusal.malformed(this + " is no collection");
    };
  }

  private static Collection<Object> filled(Collection<Object> empty, List<Object> items) {
    empty.addAll(items);
    return empty;
  }

  @SuppressWarnings({"unchecked", "rawtypes"}) // An EnumMap checks its keys itself.
  Map<?, ?> map(List<Object> keys, List<Object> values, @Nullable Comparator<Object> order) {
    Map<Object, Object> map =
        switch (this) {
          case ENUM_MAP -> new EnumMap(((Enum<?>) keys.getFirst()).getDeclaringClass());
          case IDENTITY_MAP -> new IdentityHashMap<>(keys.size());
          case CONCURRENT_MAP -> new ConcurrentHashMap<>(keys.size());
          case SKIP_LIST_MAP -> new ConcurrentSkipListMap<>(order);
          case SORTED_MAP -> new TreeMap<>(order);
          case LINKED_MAP, OTHER_MAP -> LinkedHashMap.newLinkedHashMap(keys.size());
          case HASH_MAP -> HashMap.newHashMap(keys.size());
          default -> throw Refusal.malformed(this + " is no map");
        };
    for (int i = 0; i < keys.size(); i++) {
      map.put(keys.get(i), values.get(i));
    }
    return map;
  }

  /** Not Set.copyOf and its like, which refuse null and have another order in each JVM. */
  Object unmodifiable(Object built) {
    return switch (this) {
      case LIST, OTHER_COLLECTION -> Collections.unmodifiableList((List<?>) built);
      case SORTED_SET -> Collections.unmodifiableNavigableSet((TreeSet<?>) built);
      case OTHER_SET -> Collections.unmodifiableSequencedSet((LinkedHashSet<?>) built);
      case SORTED_MAP -> Collections.unmodifiableNavigableMap((TreeMap<?, ?>) built);
      case OTHER_MAP -> Collections.unmodifiableSequencedMap((LinkedHashMap<?, ?>) built);
      default -> throw Refusal.malformed(this + " has no unmodifiable form");
    };
  }
}
