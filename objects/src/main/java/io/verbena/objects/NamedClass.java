package io.verbena.objects;

import java.util.List;

/**
 * A class that a message names.
 *
 * @param shape tells versions of a record or an enum apart, which travel without their names
 * @param constants those of an enum
 */
record NamedClass(Class<?> type, int shape, List<Object> constants) {
  private static final ClassValue<NamedClass> ALL =
      new ClassValue<>() {
        @Override
        protected NamedClass computeValue(Class<?> type) {
          List<Object> constants = type.isEnum() ? List.of(type.getEnumConstants()) : List.of();
          StringBuilder members = new StringBuilder();
          for (Object constant : constants) {
            members.append(((Enum<?>) constant).name()).append(',');
          }
          if (type.isRecord()) {
            for (var component : type.getRecordComponents()) {
              members.append(component.getType().getName()).append(' ');
              members.append(component.getName()).append(',');
            }
          }
          return new NamedClass(type, members.toString().hashCode(), constants);
        }
      };

  static NamedClass of(Class<?> type) {
    return ALL.get(type);
  }
}
