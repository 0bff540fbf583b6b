package io.verbena.objects;

import java.io.DataOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes one message, as {@link Wire} draws it. */
final class Encoder {
  private final Output output = new Output();
  private final List<Custom<?>> customs;
  private final IdentityHashMap<Class<?>, Integer> classNumbers = new IdentityHashMap<>(4);

  /**
   * The values at the depths 1, 2, 4, 8 and so on. Comparing with the last of them finds a cycle
   * within three turns, long before the depth limit would.
   */
  private final Object[] milestones = new Object[milestoneAt(Descent.DEPTH_LIMIT) + 1];

  /** Whether all but an outermost array of objects is left to Java serialization. */
  private final boolean serializes;

  private final int depthLimit;
  private int depth;
  private @Nullable SerialWriter serialWriter;

  Encoder(List<Custom<?>> customs, boolean serializes, int depthLimit) {
    this.serializes = serializes;
    this.customs = customs;
    this.depthLimit = depthLimit;
  }

  MemorySegment encode(@Nullable Object value) {
    output.putByte(Wire.OBJECT);
    write(value);
    return output.finish();
  }

  /** Writes a field, such as a record's component. */
  void write(@Nullable Object value, String field) {
    // The commonest kind, apart from the rest so that it is inlined.
    if (value instanceof String text && customs.isEmpty()) {
      tagged(Wire.STRING).putText(text);
      return;
    }
    try {
      write(value);
    } catch (Refusal refusal) {
      throw refusal.in(field);
    }
  }

  private void write(@Nullable Object value) {
    Custom<?> custom = value == null ? null : customFor(value);
    if (value == null) {
      output.putByte(Wire.NULL);
    } else if (custom != null) {
      writeCustom(custom, value);
    } else if (value instanceof String text) {
      tagged(Wire.STRING).putText(text);
    } else if (value instanceof Enum<?> constant) {
      writeClass(Wire.ENUM, constant.getDeclaringClass());
      output.putCount(constant.ordinal());
    } else if (!writeBoxed(value)) {
      descend(value);
      writeComposite(value);
      depth--;
    }
  }

  private Output tagged(byte tag) {
    output.putByte(tag);
    return output;
  }

  private boolean writeBoxed(Object value) {
    if (value instanceof Integer number) {
      tagged(Wire.INT).putInt(number);
    } else if (value instanceof Long number) {
      tagged(Wire.LONG).putLong(number);
    } else if (value instanceof Double number) {
      tagged(Wire.DOUBLE).putDouble(number);
    } else if (value instanceof Float number) {
      tagged(Wire.FLOAT).putFloat(number);
    } else if (value instanceof Short number) {
      tagged(Wire.SHORT).putShort(number);
    } else if (value instanceof Byte number) {
      tagged(Wire.BYTE).putByte(number);
    } else if (value instanceof Character character) {
      tagged(Wire.CHAR).putChar(character);
    } else if (value instanceof Boolean flag) {
      tagged(Wire.BOOLEAN).putBoolean(flag);
    } else {
      return false;
    }
    return true;
  }

  private static int milestoneAt(int depth) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(depth);
  }

  private void descend(Object value) {
    if (milestones[milestoneAt(depth)] == value && !serializes) {
      throw new Refusal("a " + value.getClass().getTypeName() + " contains itself");
    }
    if (++depth > depthLimit) {
      throw Refusal.tooDeep("a " + value.getClass().getTypeName());
    }
    if (Integer.bitCount(depth) == 1) {
      milestones[milestoneAt(depth)] = value;
    }
  }

  private void writeComposite(Object value) {
    Class<?> type = value.getClass();
    if (serializes && !(depth == 1 && value instanceof Object[])) {
      writeSerialized(value);
    } else if (value instanceof Record) {
      writeClass(Wire.RECORD, type);
      RecordShape.of(type).code.write(this, output, value);
    } else if (type.isArray()) {
      writeArray(value);
    } else if (value instanceof Optional<?> optional) {
      output.putByte(Wire.OPTIONAL);
      write(optional.orElse(null));
    } else if (value instanceof Map.Entry<?, ?> entry && Wire.isOfJdk(type)) {
      tagged(Wire.ENTRY).putBoolean(entry instanceof AbstractMap.SimpleEntry);
      write(entry.getKey());
      write(entry.getValue());
    } else if (Container.codeOf(value) != Container.NONE) {
      writeContainer(value);
    } else {
      writeSerialized(value);
    }
  }

  private void writeClass(byte tag, Class<?> type) {
    output.putByte(tag);
    Integer known = classNumbers.get(type);
    output.putCount(known != null ? known : classNumbers.size());
    if (known == null) {
      classNumbers.put(type, classNumbers.size());
      output.putText(type.getName());
      output.putInt(NamedClass.of(type).shape());
    }
  }

  private void writeArray(Object array) {
    writeClass(Wire.ARRAY, array.getClass());
    output.putCount(Array.getLength(array));
    if (array instanceof Object[] items) {
      writeItems(items);
    } else {
      output.putPrimitives(array);
    }
  }

  private void writeContainer(Object container) {
    int code = Container.codeOf(container);
    tagged(container instanceof Map ? Wire.MAP : Wire.COLLECTION).putByte((byte) code);
    if (Container.withCode(code).isSorted()) {
      write(Container.comparatorOf(container), container.getClass().getName() + ".comparator");
    }
    if (container instanceof Map<?, ?> map) {
      // A concurrent map's size may differ from what a walk over it finds.
      List<Object> keys = new ArrayList<>(map.size());
      List<Object> values = new ArrayList<>(map.size());
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        keys.add(entry.getKey());
        values.add(entry.getValue());
      }
      output.putCount(keys.size());
      writeItems(keys.toArray());
      writeItems(values.toArray());
    } else {
      @Nullable Object[] items = ((Collection<?>) container).toArray();
      output.putCount(items.length);
      writeItems(items);
    }
  }

  private void writeItems(@Nullable Object[] items) {
    for (int next = 0; next < items.length; ) {
      Object item = items[next];
      RecordShape shape =
          item instanceof Record && !serializes && customFor(item) == null
              ? RecordShape.of(item.getClass())
              : null;
      if (shape != null && shape.leastBytes > 0) {
        next = writeRun(shape, items, next);
      } else {
        write(item);
        next++;
      }
    }
  }

  private int writeRun(RecordShape shape, @Nullable Object[] items, int from) {
    int to = from + 1;
    while (to < items.length && shape.type.isInstance(items[to])) {
      to++;
    }
    writeClass(Wire.RUN, shape.type);
    output.putCount(to - from);
    output.expect((long) (to - from) * shape.leastBytes);
    shape.code.writeAll(this, output, items, from, to);
    return to;
  }

  private @Nullable Custom<?> customFor(Object value) {
    for (int i = 0; i < customs.size(); i++) {
      if (customs.get(i).type().isInstance(value)) {
        return customs.get(i);
      }
    }
    return null;
  }

  private <U> void writeCustom(Custom<U> custom, Object value) {
    writeClass(Wire.CUSTOM, custom.type());
    long start = output.beginSection();
    try {
      custom.codec().write(custom.type().cast(value), new DataOutputStream(output));
    } catch (IOException | RuntimeException e) {
      throw Refusal.of(e, custom.describe());
    }
    output.endSection(start);
  }

  private void writeSerialized(Object value) {
    if (!(value instanceof Serializable)) {
      throw new Refusal(
          value.getClass().getName()
              + (serializes
                  ? " is not Serializable"
                  : " is no record, is not Serializable, and has no codec"));
    }
    long start = tagged(Wire.SERIALIZED).beginSection();
    try {
      if (serialWriter == null) {
        serialWriter = new SerialWriter(output);
      }
      serialWriter.append(value);
    } catch (IOException | RuntimeException | StackOverflowError e) {
      throw Refusal.of(e, "the serialization of " + value.getClass().getName());
    }
    output.endSection(start);
  }
}
