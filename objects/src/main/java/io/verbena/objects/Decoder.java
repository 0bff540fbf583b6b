package io.verbena.objects;

import io.verbena.ErrorKind;
import java.io.DataInputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads one message, as {@link Wire} draws it, and trusts none of it. */
final class Decoder {
  private static final Declared COMPARATOR = Declared.of(Comparator.class);

  private final Input input;
  private final ClassFilter filter;
  private final List<Custom<?>> customs;
  private final List<NamedClass> classes = new ArrayList<>();

  /** Each item has a byte of its own, so all containers together cannot have more. */
  private long itemsLeft;

  private final Hashing hashing;
  private final int depthLimit;
  private int depth;
  private @Nullable SerialReader serialReader;

  Decoder(MemorySegment message, ClassFilter filter, List<Custom<?>> customs, int depthLimit) {
    input = new Input(message);
    this.filter = filter;
    this.customs = customs;
    this.depthLimit = depthLimit;
    itemsLeft = message.byteSize();
    hashing = new Hashing(message.byteSize());
  }

  @Nullable Object decode(Declared declared) {
    if (input.remaining() == 0 || input.getByte() != Wire.OBJECT) {
      throw new Refusal(ErrorKind.TYPE, "it is not an object", null);
    }
    Object value = read(input.getByte(), declared);
    if (input.remaining() > 0) {
      throw Refusal.malformed(input.remaining() + " bytes follow its end");
    }
    return value;
  }

  /** Reads a field, such as a record's component. */
  @Nullable Object read(Declared declared, String field) {
    try {
      byte tag = input.getByte();
      // The commonest kind, apart from the rest so that it is inlined.
      if (tag == Wire.STRING) {
        declared.admit(String.class);
        return input.getText();
      }
      return read(tag, declared);
    } catch (Refusal refusal) {
      throw refusal.in(field);
    }
  }

  private @Nullable Object read(byte tag, Declared declared) {
    if (tag == Wire.NULL) {
      return null;
    }
    Object value =
        switch (tag) {
          case Wire.BOOLEAN -> input.getBoolean();
          case Wire.BYTE -> input.getByte();
          case Wire.CHAR -> input.getChar();
          case Wire.SHORT -> input.getShort();
          case Wire.INT -> input.getInt();
          case Wire.LONG -> input.getLong();
          case Wire.FLOAT -> input.getFloat();
          case Wire.DOUBLE -> input.getDouble();
          case Wire.STRING -> input.getText();
          case Wire.ENUM -> readEnum();
          case Wire.CUSTOM -> readCustom();
          default -> readComposite(tag, declared);
        };
    if (value != null) {
      declared.admit(value.getClass());
    }
    return value;
  }

  private @Nullable Object readComposite(byte tag, Declared declared) {
    if (++depth > depthLimit) {
      throw Refusal.tooDeep("a value");
    }
    Object value =
        switch (tag) {
          case Wire.RECORD -> readRecord(declared);
          case Wire.ARRAY -> readArray(declared);
          case Wire.COLLECTION, Wire.MAP -> readContainer(tag == Wire.MAP, declared);
          case Wire.OPTIONAL -> Optional.ofNullable(read(input.getByte(), declared.argument(0, 1)));
          case Wire.ENTRY -> readEntry(declared);
          case Wire.SERIALIZED -> readSerialized();
          default -> throw Refusal.malformed(tag + " is no kind of value");
        };
    depth--;
    return value;
  }

  private NamedClass readClass() {
    int number = input.getCount();
    if (number > classes.size()) {
      throw Refusal.malformed("it uses class " + number + " of " + classes.size());
    }
    if (number == classes.size()) {
      NamedClass named = NamedClass.of(filter.load(input.getText()));
      if (input.getInt() != named.shape()) {
        String reason = "the sender has another version of " + named.type().getName();
        throw new Refusal(ErrorKind.TYPE, reason, null);
      }
      classes.add(named);
    }
    return classes.get(number);
  }

  private Object readEnum() {
    NamedClass named = readClass();
    int ordinal = input.getCount();
    if (ordinal >= named.constants().size()) {
      throw Refusal.malformed(named.type().getName() + " has no constant " + ordinal);
    }
    return named.constants().get(ordinal);
  }

  private RecordShape readShape(Declared declared) {
    Class<?> type = readClass().type();
    declared.admit(type);
    if (!type.isRecord()) {
      throw Refusal.malformed(type.getName() + " is no record");
    }
    return RecordShape.of(type);
  }

  private Object readRecord(Declared declared) {
    RecordShape shape = readShape(declared);
    try {
      return shape.code.read(this, input, declared.componentsOf(shape));
    } catch (RuntimeException e) {
      throw constructorThrew(shape, e);
    }
  }

  private static Refusal constructorThrew(RecordShape shape, RuntimeException thrown) {
    return Refusal.of(thrown, "the constructor of " + shape.type.getName());
  }

  private Object readArray(Declared declared) {
    Class<?> type = readClass().type();
    declared.admit(type);
    if (!type.isArray()) {
      throw Refusal.malformed(type.getName() + " is no array");
    }
    int count = input.getCount();
    Class<?> component = type.getComponentType();
    return component.isPrimitive()
        ? input.getPrimitives(component, count)
        : readItems(component, count, declared.argument(0, 1));
  }

  @SuppressWarnings("unchecked") // A comparator that does not fit its items throws.
  private Object readContainer(boolean isMap, Declared declared) {
    int code = input.getByte();
    Container kind = Container.withCode(code);
    Comparator<Object> order =
        kind.isSorted() ? (Comparator<Object>) read(input.getByte(), COMPARATOR) : null;
    int count = input.getCount();
    long before = input.remaining();
    List<Object> items = readList(count, declared.argument(0, isMap ? 2 : 1));
    if (kind.isHashed()) {
      hashing.check(items, before - input.remaining());
    }
    Object built =
        isMap
            ? kind.map(items, readList(count, declared.argument(1, 2)), order)
            : kind.collect(items, order);
    int kept = isMap ? ((Map<?, ?>) built).size() : ((Collection<?>) built).size();
    if (kept != count) {
      throw new Refusal(
          "only " + kept + " of " + count + " keys of a " + built.getClass().getName() + " differ");
    }
    return (code & Container.UNMODIFIABLE) != 0 ? kind.unmodifiable(built) : built;
  }

  private List<Object> readList(int count, Declared declared) {
    return Arrays.asList(readItems(Object.class, count, declared));
  }

  private Object[] readItems(Class<?> component, int count, Declared declared) {
    if (count > input.remaining() || (itemsLeft -= count) < 0) {
      throw Refusal.malformed("it is too short for " + count + " more items");
    }
    Object[] items = (Object[]) Array.newInstance(component, count);
    fill(items, declared);
    return items;
  }

  private void fill(@Nullable Object[] items, Declared declared) {
    for (int next = 0; next < items.length; ) {
      byte tag = input.getByte();
      if (tag == Wire.RUN) {
        next = readRun(items, next, declared);
      } else {
        items[next++] = read(tag, declared);
      }
    }
  }

  private int readRun(@Nullable Object[] items, int from, Declared declared) {
    RecordShape shape = readShape(declared);
    int count = input.getCount();
    if (count > items.length - from || shape.leastBytes == 0) {
      throw Refusal.malformed("a run of " + count + " " + shape.type.getName() + " does not fit");
    }
    try {
      shape.code.readAll(this, input, declared.componentsOf(shape), items, from, from + count);
    } catch (RuntimeException e) {
      throw constructorThrew(shape, e);
    }
    return from + count;
  }

  private Object readEntry(Declared declared) {
    boolean isMutable = input.getBoolean();
    Object key = read(input.getByte(), declared.argument(0, 2));
    Object value = read(input.getByte(), declared.argument(1, 2));
    return isMutable
        ? new AbstractMap.SimpleEntry<>(key, value)
        : new AbstractMap.SimpleImmutableEntry<>(key, value);
  }

  private Object readCustom() {
    Class<?> type = readClass().type();
    for (Custom<?> custom : customs) {
      if (custom.type() == type) {
        input.beginSection();
        try {
          Object value = custom.codec().read(new DataInputStream(input));
          endSection(custom.describe());
          return value;
        } catch (IOException | RuntimeException e) {
          throw Refusal.of(e, custom.describe());
        }
      }
    }
    throw new Refusal("the sender used a codec for " + type.getName() + ", and this end has none");
  }

  private @Nullable Object readSerialized() {
    long bytes = input.beginSection();
    try {
      if (serialReader == null) {
        serialReader = new SerialReader(input, filter, depthLimit);
      }
      Object value = serialReader.next(bytes);
      endSection("Java serialization");
      return value;
    } catch (IOException | ClassNotFoundException | RuntimeException e) {
      throw Refusal.of(e, "Java serialization");
    }
  }

  private void endSection(String reader) {
    if (input.leftInSection() > 0) {
      throw new Refusal(reader + " left " + input.leftInSection() + " bytes unread");
    }
  }
}
