package io.verbena.objects;

import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** Reads a message's Serializable objects, behind the filter and within limits. */
final class SerialReader extends ObjectInputStream {
  /** A hash table may have so many slots for each byte that its entries take. */
  private static final int SLOTS_PER_BYTE = 8;

  private static final int SPARE_SLOTS = 1024;
  private static final long SPARE_WEIGHT = 1 << 24;

  private final ClassFilter filter;
  private final int depthLimit;

  /**
   * How many items each of the JDK's collections holds, counting shared ones each time, as its
   * hashCode would. A few sets that share sets can make that astronomical.
   */
  private final IdentityHashMap<Object, Long> weights = new IdentityHashMap<>();

  private long bytes;
  private long slots;

  /** Kept because the stream wraps or drops what its hooks throw. */
  private @Nullable Refusal refusal;

  SerialReader(Input input, ClassFilter filter, int depthLimit) throws IOException {
    super(input);
    this.filter = filter;
    this.depthLimit = depthLimit;
    setObjectInputFilter(ObjectInputFilter.merge(this::checkLimits, getObjectInputFilter()));
    enableResolveObject(true);
  }

  @Nullable Object next(long sectionBytes) throws IOException, ClassNotFoundException {
    bytes += sectionBytes;
    try {
      return readObject();
    } catch (IOException e) {
      if (refusal != null) {
        throw refusal;
      }
      throw e;
    }
  }

  private ObjectInputFilter.Status checkLimits(ObjectInputFilter.FilterInfo next) {
    if (next.arrayLength() > 0) {
      Class<?> type = next.serialClass();
      boolean isPrimitive = type != null && type.getComponentType().isPrimitive();
      slots += next.arrayLength() * (isPrimitive ? SLOTS_PER_BYTE : 1);
    }
    if (slots > SLOTS_PER_BYTE * bytes + SPARE_SLOTS) {
      refusal = Refusal.malformed("it is too short for " + next.arrayLength() + " more items");
    } else if (next.depth() > depthLimit) {
      refusal = Refusal.tooDeep("a Serializable object");
    }
    return refusal == null ? ObjectInputFilter.Status.UNDECIDED : ObjectInputFilter.Status.REJECTED;
  }

  @Override
  protected Class<?> resolveClass(ObjectStreamClass description) {
    Class<?> primitive = Class.forPrimitiveName(description.getName());
    return primitive != null ? primitive : filter.load(description.getName());
  }

  @Override
  protected Class<?> resolveProxyClass(String[] interfaces) {
    throw new Refusal("the filter refuses every dynamic proxy");
  }

  @Override
  protected @Nullable Object resolveObject(@Nullable Object value) {
    if (value != null && Wire.isOfJdk(value.getClass())) {
      long weight = weigh(value);
      if (weight > bytes + SPARE_WEIGHT) {
        throw new Refusal(
            "a %s holds %d items by sharing, and the limit is %d"
                .formatted(value.getClass().getName(), weight, bytes + SPARE_WEIGHT));
      }
      if (weight > 0) {
        weights.put(value, weight);
      }
    }
    return value;
  }

  private long weigh(Object value) {
    long weight = 0;
    try {
      for (Object item : SerialWriter.itemsOf(value)) {
        weight += 1 + weights.getOrDefault(item, 0L);
      }
    } catch (RuntimeException _) {
      // In a cycle, a wrapper may be complete before the collection that it wraps.
    }
    return weight;
  }
}
