package io.verbena.testing;

import static org.junit.platform.commons.support.AnnotationSupport.findAnnotation;
import static org.junit.platform.commons.support.AnnotationSupport.isAnnotated;

import io.verbena.Communicator;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;

/**
 * Carries out {@link MpiTest}. It holds back JUnit's own calls of the test and of the methods
 * around it, and has the ranks make them. In a rank that is a process, JUnit makes them itself.
 */
final class MpiTestExtension
    implements TestTemplateInvocationContextProvider, ParameterResolver, InvocationInterceptor {
  private static final Namespace NAMESPACE = Namespace.create(MpiTestExtension.class);

  /** For JUnit. */
  public MpiTestExtension() {}

  private record Run(Variant variant) implements TestTemplateInvocationContext, BeforeEachCallback {
    @Override
    public String getDisplayName(int index) {
      return variant.name();
    }

    @Override
    public List<Extension> getAdditionalExtensions() {
      return List.of(this);
    }

    @Override
    public void beforeEach(ExtensionContext context) {
      context.getStore(NAMESPACE).put(Variant.class, variant);
    }
  }

  /** JUnit would add these runs to those of another template, and not multiply them. */
  @Override
  public boolean supportsTestTemplate(ExtensionContext context) {
    return Stream.of(context.getRequiredTestMethod().getAnnotations())
        .map(Annotation::annotationType)
        .noneMatch(
            type ->
                isAnnotated(type, TestTemplate.class)
                    && type != MpiTest.class
                    && !isAnnotated(type, MpiTest.class));
  }

  @Override
  public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(
      ExtensionContext context) {
    return Variant.allOf(declared(context)).stream().map(Run::new);
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Communicator.class;
  }

  @Override
  public @Nullable Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return TestRank.isThisProcess() ? TestRank.world() : TestInThreads.worldOfThisThread();
  }

  @Override
  public void interceptBeforeEachMethod(
      Invocation<@Nullable Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws Throwable {
    if (holdBack(invocation)) {
      inThreads(context).add(call);
    }
  }

  @Override
  public void interceptTestTemplateMethod(
      Invocation<@Nullable Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws Throwable {
    if (!holdBack(invocation)) {
      return;
    }
    TestInThreads inThreads = inThreads(context);
    inThreads.add(call);
    MpiTest test = declared(context);
    Variant chosen = context.getStore(NAMESPACE).get(Variant.class, Variant.class);
    for (Variant variant : chosen == null ? Variant.allOf(test) : List.of(chosen)) {
      if (test.processes()) {
        TestInProcesses.run(variant.job(), context);
      } else {
        inThreads.run(variant.job());
      }
    }
  }

  /** For a method that has {@code @Test} as well. */
  @Override
  public void interceptTestMethod(
      Invocation<@Nullable Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws Throwable {
    interceptTestTemplateMethod(invocation, call, context);
  }

  @Override
  public void interceptAfterEachMethod(
      Invocation<@Nullable Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws Throwable {
    holdBack(invocation);
  }

  /** Tells whether it has: a process that is a rank makes the call instead. */
  private static boolean holdBack(Invocation<@Nullable Void> invocation) throws Throwable {
    if (TestRank.isThisProcess()) {
      TestRank.proceed(invocation);
      return false;
    }
    invocation.skip();
    return true;
  }

  private static MpiTest declared(ExtensionContext context) {
    return findAnnotation(context.getRequiredTestMethod(), MpiTest.class).orElseThrow();
  }

  private static TestInThreads inThreads(ExtensionContext context) {
    ExtensionContext.Store store = context.getStore(NAMESPACE);
    TestInThreads test = store.get(TestInThreads.class, TestInThreads.class);
    if (test == null) {
      test = new TestInThreads(context);
      store.put(TestInThreads.class, test);
    }
    return test;
  }
}
