package io.verbena.objects;

import io.verbena.ErrorKind;
import java.lang.invoke.MethodType;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The type that the program declares for a value, so that a wrong one is refused as it arrives and
 * does not fail some later cast. Any thread may use it.
 */
final class Declared {
  private static final Declared[] NONE = {};
  static final Declared ANYTHING = new Declared(Object.class, NONE);

  private final Class<?> erasure;

  /** The type's arguments, or an array's component. */
  private final Declared[] arguments;

  /** Filled in when first needed, since a record may contain its own kind. */
  private volatile Declared @Nullable [] components;

  private Declared(Class<?> erasure, Declared... arguments) {
    this.erasure = erasure;
    this.arguments = arguments;
  }

  static Declared of(Type type) {
    return of(type, Map.of());
  }

  private static Declared of(Type type, Map<Type, Declared> variables) {
    if (type instanceof ParameterizedType generic) {
      Type[] types = generic.getActualTypeArguments();
      Declared[] arguments = new Declared[types.length];
      for (int i = 0; i < types.length; i++) {
        arguments[i] = of(types[i], variables);
      }
      return new Declared((Class<?>) generic.getRawType(), arguments);
    }
    if (type instanceof GenericArrayType array) {
      Declared component = of(array.getGenericComponentType(), variables);
      // Generic code makes its T[] as an Object[], so only the items are checked.
      return new Declared(Object[].class, component);
    }
    if (type instanceof WildcardType wildcard) {
      return of(wildcard.getUpperBounds()[0], variables);
    }
    if (type instanceof TypeVariable<?>) {
      return variables.getOrDefault(type, ANYTHING);
    }
    return new Declared(MethodType.methodType((Class<?>) type).wrap().returnType(), NONE);
  }

  /** Of an array or one of the JDK's containers, which has so many arguments. */
  Declared argument(int index, int count) {
    return arguments.length == count ? arguments[index] : ANYTHING;
  }

  /** What it says of the components of a record that it has admitted. */
  Declared[] componentsOf(RecordShape shape) {
    return (shape.type == erasure && arguments.length > 0 ? this : shape.declared).components();
  }

  private Declared[] components() {
    Declared[] known = components;
    if (known == null) {
      Map<Type, Declared> variables = new HashMap<>();
      for (int i = 0; i < arguments.length; i++) {
        variables.put(erasure.getTypeParameters()[i], arguments[i]);
      }
      RecordComponent[] parts = erasure.getRecordComponents();
      known = new Declared[parts.length];
      for (int i = 0; i < parts.length; i++) {
        known[i] = of(parts[i].getGenericType(), variables);
      }
      components = known;
    }
    return known;
  }

  void admit(Class<?> actual) {
    if (actual != erasure && !erasure.isAssignableFrom(actual)) {
      throw new Refusal(
          ErrorKind.TYPE,
          "it has a " + actual.getTypeName() + " where a " + erasure.getTypeName() + " is expected",
          null);
    }
  }
}
