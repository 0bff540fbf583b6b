package io.verbena.objects;

import java.lang.reflect.RecordComponent;

/** What is worked out once for each record class. Immutable. */
final class RecordShape {
  private static final ClassValue<RecordShape> SHAPES =
      new ClassValue<>() {
        @Override
        protected RecordShape computeValue(Class<?> type) {
          return new RecordShape(type);
        }
      };

  final Class<?> type;
  final Declared declared;
  final RecordCode code;

  /** The fewest bytes that its components take. */
  final int leastBytes;

  private RecordShape(Class<?> type) {
    this.type = type;
    declared = Declared.of(type);
    code = RecordCompiler.compile(type);
    int bytes = 0;
    for (RecordComponent component : type.getRecordComponents()) {
      Class<?> kind = component.getType();
      boolean isNumber = kind.isPrimitive() && kind != boolean.class;
      bytes += isNumber ? (int) Wire.layoutOf(kind).byteSize() : 1;
    }
    leastBytes = bytes;
  }

  static RecordShape of(Class<?> type) {
    return SHAPES.get(type);
  }
}
