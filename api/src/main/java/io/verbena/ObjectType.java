package io.verbena;

import java.lang.reflect.ParameterizedType;
import org.jspecify.annotations.Nullable;

/**
 * Names a generic type, which a class literal cannot. Any thread may use it.
 *
 * {@snippet :
 * var counts = world.objects(new ObjectType<Map<String, Long>>() {});
 * }
 *
 * @param <T> the type
 */
public abstract class ObjectType<T extends @Nullable Object> {
  protected ObjectType() {
    if (!(getClass().getGenericSuperclass() instanceof ParameterizedType parent)
        || parent.getRawType() != ObjectType.class) {
      throw Mistakes.of(
          ErrorKind.TYPE,
          getClass().getName() + " names no type: write it as new ObjectType<List<String>>() {}");
    }
  }
}
