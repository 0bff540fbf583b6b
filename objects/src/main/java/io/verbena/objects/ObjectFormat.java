package io.verbena.objects;

import static java.util.Objects.requireNonNull;

import io.verbena.Codec;
import io.verbena.MpiException;
import io.verbena.ObjectType;
import io.verbena.provider.Profiler;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Turns objects of one type into bytes and back. Immutable; any thread may call.
 *
 * @param <T> the type
 */
public final class ObjectFormat<T extends @Nullable Object> {
  /** So many bytes hold the start of an array, with the name of its class. */
  public static final int HEAD = 1024;

  private record Schema(Declared declared, Map<String, Class<?>> reach) {
    Schema(Type type) {
      this(Declared.of(type), Reach.of(type));
    }
  }

  /** By the class itself, or by the subclass of {@link ObjectType} that names the type. */
  private static final ClassValue<Schema> SCHEMAS =
      new ClassValue<>() {
        @Override
        protected Schema computeValue(Class<?> key) {
          return key.getGenericSuperclass() instanceof ParameterizedType parent
                  && parent.getRawType() == ObjectType.class
              ? new Schema(parent.getActualTypeArguments()[0])
              : new Schema(key);
        }
      };

  private final Declared declared;
  private final ClassFilter filter;
  private final List<Custom<?>> customs;
  private final boolean serializes;

  private ObjectFormat(
      Declared declared, ClassFilter filter, List<Custom<?>> customs, boolean serializes) {
    this.serializes = serializes;
    this.declared = declared;
    this.filter = filter;
    this.customs = customs;
  }

  public static <T> ObjectFormat<T> of(Class<T> type) {
    return byKey(type);
  }

  public static <T extends @Nullable Object> ObjectFormat<T> of(ObjectType<T> type) {
    return byKey(type.getClass());
  }

  private static <T extends @Nullable Object> ObjectFormat<T> byKey(Class<?> key) {
    Schema schema = SCHEMAS.get(key);
    return new ObjectFormat<>(schema.declared, ClassFilter.of(schema.reach, key), List.of(), false);
  }

  /** Of several codecs that fit an object, the last one given is used. */
  public <U> ObjectFormat<T> with(Class<U> type, Codec<U> codec) {
    List<Custom<?>> more = new ArrayList<>(customs);
    more.addFirst(new Custom<>(type, requireNonNull(codec, "codec")));
    return new ObjectFormat<>(
        declared, filter.allowing(Map.of(type.getName(), type)), more, serializes);
  }

  public ObjectFormat<T> allowing(Class<?>... classes) {
    ClassFilter wider = filter;
    for (Class<?> type : classes) {
      wider = wider.allowing(SCHEMAS.get(type).reach);
    }
    return new ObjectFormat<>(declared, wider, customs, serializes);
  }

  public ObjectFormat<T> allowing(Predicate<String> classNames) {
    return new ObjectFormat<>(
        declared, filter.allowing(requireNonNull(classNames)), customs, serializes);
  }

  public ObjectFormat<T> serializing() {
    return new ObjectFormat<>(declared, filter, customs, true);
  }

  /** The length of the array that a message holds, from its first {@link #HEAD} bytes; or -1. */
  public static int arrayLength(MemorySegment head) {
    Input input = new Input(head);
    try {
      if (input.getByte() != Wire.OBJECT || input.getByte() != Wire.ARRAY) {
        return -1;
      }
      // The class: its number, name and shape.
      input.getCount();
      input.getText();
      input.getInt();
      return input.getCount();
    } catch (Refusal nameIsLonger) {
      return -1;
    }
  }

  /**
   * Gives two bytes or more, in {@link MessageMemory}.
   *
   * @throws MpiException whatever goes wrong, with the class and field at fault
   */
  public MemorySegment encode(@Nullable T value) {
    try {
      boolean isGraph = serializes && !Trees.isPlain(value);
      MemorySegment encoded =
          Descent.run(depth -> new Encoder(customs, isGraph, depth).encode(value), "encoding");
      Profiler.CURRENT.carry(encoded.byteSize());
      return encoded;
    } catch (Refusal refusal) {
      String what = value == null ? "null" : "a " + value.getClass().getTypeName();
      throw refusal.whileTrying("encode " + what);
    }
  }

  /**
   * Gives a new object at each call.
   *
   * @throws MpiException whatever goes wrong
   */
  @SuppressWarnings({"unchecked", "NullAway"}) // The decoder checks it. Null comes if it was sent.
  public T decode(MemorySegment message) {
    try {
      return (T)
          Descent.run(
              depth -> new Decoder(message, filter, customs, depth).decode(declared), "decoding");
    } catch (Refusal refusal) {
      throw refusal.whileTrying("decode the message");
    }
  }
}
