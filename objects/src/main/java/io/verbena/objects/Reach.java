package io.verbena.objects;

import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The classes that a program names by naming a type: those of its fields, of theirs, and so on. */
final class Reach {
  private Reach() {}

  /** By name. */
  static Map<String, Class<?>> of(Type start) {
    Map<String, Class<?>> classes = new HashMap<>();
    Set<Type> seen = new HashSet<>();
    List<Type> waiting = new ArrayList<>(List.of(start));
    while (!waiting.isEmpty()) {
      Type type = waiting.removeLast();
      if (!seen.add(type)) {
        continue;
      }
      if (type instanceof Class<?> plain) {
        classes.put(plain.getName(), plain);
        addNamedBy(plain, waiting);
      } else if (type instanceof ParameterizedType generic) {
        waiting.add(generic.getRawType());
        Collections.addAll(waiting, generic.getActualTypeArguments());
      } else if (type instanceof GenericArrayType array) {
        waiting.add(array.getGenericComponentType());
      } else if (type instanceof WildcardType wildcard) {
        Collections.addAll(waiting, wildcard.getUpperBounds());
      } else if (type instanceof TypeVariable<?> variable) {
        Collections.addAll(waiting, variable.getBounds());
      }
    }
    return classes;
  }

  private static void addNamedBy(Class<?> type, List<Type> waiting) {
    if (type.isArray()) {
      waiting.add(type.getComponentType());
      return;
    }
    if (type.isSealed()) {
      Collections.addAll(waiting, type.getPermittedSubclasses());
    }
    if (type.getGenericSuperclass() != null && Serializable.class.isAssignableFrom(type)) {
      waiting.add(type.getGenericSuperclass());
    }
    if (!Wire.isOfJdk(type)) {
      for (Field field : travellingFields(type)) {
        waiting.add(field.getGenericType());
      }
    }
  }

  /** Those that the class itself declares. */
  static List<Field> travellingFields(Class<?> type) {
    List<Field> fields = new ArrayList<>();
    if (type.isRecord() || (Serializable.class.isAssignableFrom(type) && !type.isEnum())) {
      for (Field field : type.getDeclaredFields()) {
        if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0) {
          fields.add(field);
        }
      }
    }
    return fields;
  }
}
