package io.verbena.testing;

import static org.junit.platform.commons.support.HierarchyTraversalMode.TOP_DOWN;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.support.ModifierSupport;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * One rank's own instances of a test's class and of the classes around it. Extensions have seen
 * only JUnit's instances, so the fields that they may have filled are taken from those.
 */
final class RankInstances {
  private final List<Object> outermostFirst = new ArrayList<>();
  private final IdentityHashMap<Object, Object> byOriginal = new IdentityHashMap<>();

  RankInstances(ExtensionContext context) throws IllegalAccessException {
    for (Object original : context.getRequiredTestInstances().getAllInstances()) {
      Object own = servesWholeClass(original, context) ? original : make(original, context);
      outermostFirst.add(own);
      byOriginal.put(original, own);
    }
  }

  List<Object> outermostFirst() {
    return outermostFirst;
  }

  Object inPlaceOf(Object original) {
    return byOriginal.getOrDefault(original, original);
  }

  /** Such an instance holds what its {@code @BeforeAll} methods have made. */
  private static boolean servesWholeClass(Object instance, ExtensionContext context) {
    return Stream.iterate(context, each -> each != null, each -> each.getParent().orElse(null))
        .filter(each -> each.getTestInstanceLifecycle().orElse(null) == Lifecycle.PER_CLASS)
        .flatMap(each -> each.getTestInstances().stream())
        .anyMatch(instances -> instances.getAllInstances().contains(instance));
  }

  private Object make(Object original, ExtensionContext context) throws IllegalAccessException {
    Class<?> type = original.getClass();
    Constructor<?> constructor =
        Stream.of(type.getDeclaredConstructors())
            .filter(each -> !each.isSynthetic())
            .findFirst()
            .orElseThrow();
    Object outer = outermostFirst.isEmpty() ? null : outermostFirst.getLast();
    Object own = context.getExecutableInvoker().invoke(constructor, outer);
    if (!type.isRecord()) {
      for (Field field : ReflectionSupport.findFields(type, RankInstances::isInjected, TOP_DOWN)) {
        field.setAccessible(true);
        field.set(own, field.get(original));
      }
    }
    return own;
  }

  private static boolean isInjected(Field field) {
    return ModifierSupport.isNotStatic(field) && field.getAnnotations().length > 0;
  }
}
