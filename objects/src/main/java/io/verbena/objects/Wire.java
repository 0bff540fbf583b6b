package io.verbena.objects;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * The format. Numbers are little-endian; a count takes 7 bits a byte, the lowest first.
 *
 * <pre>
 * message: | OBJECT | value |
 * value:   | NULL |
 *          | BOOLEAN ... DOUBLE | the primitive |
 *          | STRING | text |
 *          | ENUM | class | ordinal |
 *          | RECORD | class | components |
 *          | ARRAY | class | count | primitives, or items |
 *          | COLLECTION | kind | comparator, if sorted | count | items |
 *          | MAP | kind | comparator, if sorted | count | keys as items | values as items |
 *          | OPTIONAL | value |
 *          | ENTRY | is mutable | key | value |
 *          | SERIALIZED | length (8) | the next part of the message's one Java object stream |
 *          | CUSTOM | class | length (8) | what its codec wrote |
 * items:   values, or for records of one class | RUN | class | count | components of each |
 * class:   | number | and at its first use | name as text | shape (4) |
 * text:    | 2 * length, + 1 for UTF-16 in place of Latin-1 | characters |
 * </pre>
 *
 * A primitive component has no tag, so a run of records of primitives is flat. Nothing refers back
 * to an earlier value, so each item has a byte of its own, and a message's size bounds its cost.
 */
final class Wire {
  /** The first byte of a message. */
  static final byte OBJECT = (byte) 0xb5;

  static final byte NULL = 0;
  static final byte BOOLEAN = 1;
  static final byte BYTE = 2;
  static final byte CHAR = 3;
  static final byte SHORT = 4;
  static final byte INT = 5;
  static final byte LONG = 6;
  static final byte FLOAT = 7;
  static final byte DOUBLE = 8;
  static final byte STRING = 9;
  static final byte ENUM = 10;
  static final byte RECORD = 11;
  static final byte ARRAY = 12;
  static final byte COLLECTION = 13;
  static final byte MAP = 14;
  static final byte OPTIONAL = 15;
  static final byte ENTRY = 16;
  static final byte SERIALIZED = 17;
  static final byte CUSTOM = 18;
  static final byte RUN = 19;

  static final VarHandle SHORTS =
      MethodHandles.byteArrayViewVarHandle(short[].class, LITTLE_ENDIAN);
  static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);
  static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  private Wire() {}

  /** For any primitive but boolean, whose arrays no segment can copy. */
  static ValueLayout layoutOf(Class<?> primitive) {
    ValueLayout layout =
        switch (primitive.getName()) {
          case "byte" -> ValueLayout.JAVA_BYTE;
          case "char" -> ValueLayout.JAVA_CHAR_UNALIGNED;
          case "short" -> ValueLayout.JAVA_SHORT_UNALIGNED;
          case "int" -> ValueLayout.JAVA_INT_UNALIGNED;
          case "long" -> ValueLayout.JAVA_LONG_UNALIGNED;
          case "float" -> ValueLayout.JAVA_FLOAT_UNALIGNED;
          case "double" -> ValueLayout.JAVA_DOUBLE_UNALIGNED;
          default -> throw new IllegalArgumentException(primitive.getName());
        };
    return layout.withOrder(LITTLE_ENDIAN);
  }

  static boolean isOfJdk(Class<?> type) {
    return type.getName().startsWith("java.");
  }
}
