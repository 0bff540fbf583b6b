package io.verbena.conformance;

import static io.verbena.Communicator.ANY_SOURCE;
import static io.verbena.Communicator.ANY_TAG;

import io.verbena.Communicator;
import io.verbena.Program;
import io.verbena.Status;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.platform.commons.support.ReflectionSupport;

/** Finds the cases. {@code -Dcases=REGEX} keeps only those in whose name it is found. */
final class Suite {
  private static final Pattern FILTER = Pattern.compile(System.getProperty("cases", ""));

  private static final List<Class<?>> CONCEPTS =
      List.of(
          BufferCases.class,
          SizeCases.class,
          SendModeCases.class,
          SendReceiveCases.class,
          MatchingCases.class,
          RandomTrafficCases.class,
          ProbeCases.class,
          CancelCases.class,
          RevokeCases.class,
          CompletionCases.class,
          ConfinedCases.class,
          PersistentCases.class,
          FutureCases.class,
          DatatypeCases.class,
          FlowControlCases.class,
          ThreadCases.class,
          ProgressCases.class,
          BarrierCases.class,
          ObjectCases.class,
          ObjectCollectiveCases.class,
          CollectiveCases.class,
          RepeatedCallCases.class,
          OutstandingCollectiveCases.class,
          BlockCases.class,
          ReductionCases.class,
          UserOpCases.class,
          BadCollectiveCases.class,
          DisagreementCases.class,
          CommunicatorCases.class,
          ContextCases.class,
          AttributeCases.class,
          TwoGroupCases.class,
          TopologyCases.class,
          JoiningCases.class,
          WindowCases.class,
          DynamicWindowCases.class,
          PutAndGetCases.class,
          TargetTypeCases.class,
          AccumulateCases.class,
          AtomicityCases.class,
          ActiveTargetCases.class,
          LockCases.class,
          WindowRequestCases.class,
          WindowThreadCases.class,
          BadAccessCases.class,
          BadEpochCases.class,
          BadWindowCases.class,
          ArenaCases.class,
          BadArgumentCases.class,
          BadBufferCases.class,
          MismatchCases.class,
          RandomProgramCases.class,
          SoakCases.class,
          AllocationCases.class,
          CollectiveAllocationCases.class,
          WindowAllocationCases.class,
          HugeMessageCases.class,
          HugeWindowCases.class);

  /** The job that a case needs. Cases that need the same can share one. */
  record Setup(int ranks, String flags, boolean huge) {
    @Override
    public String toString() {
      return ("-n " + ranks + " " + flags).strip() + (huge ? " huge" : "");
    }
  }

  /** A case with one choice of setup and enum arguments. */
  record Variant(Method method, List<Object> choices, Setup setup) implements Program {
    boolean runsInThreads() {
      return needs() == Case.Needs.NOTHING;
    }

    Case.Needs needs() {
      return method.getAnnotation(Case.class).needs();
    }

    String name() {
      String concept = method.getDeclaringClass().getSimpleName();
      return concept + "." + method.getName() + (choices.isEmpty() ? "" : choices) + " " + setup;
    }

    @Override
    public void run(Communicator world) throws Exception {
      try (Buffers buffers = new Buffers(world)) {
        Iterator<Object> choice = choices.iterator();
        Object[] arguments =
            Stream.of(method.getParameterTypes())
                .map(
                    type -> type.isEnum() ? choice.next() : type == Buffers.class ? buffers : world)
                .toArray();
        ReflectionSupport.invokeMethod(method, null, arguments);
      }
      world.barrier();
      Status stray = new Status();
      if (world.tryProbe(ANY_SOURCE, ANY_TAG, stray)) {
        throw new AssertionError(name() + " left rank " + world.rank() + " with " + stray);
      }
      world.barrier();
    }
  }

  private Suite() {}

  /** The same list, in the same order, in every JVM. */
  static List<Variant> variants() {
    return CONCEPTS.stream()
        .flatMap(
            concept ->
                Stream.of(concept.getDeclaredMethods())
                    .filter(method -> method.isAnnotationPresent(Case.class))
                    .sorted(Comparator.comparing(Method::getName)))
        .flatMap(method -> variantsOf(method).stream())
        .filter(variant -> isWanted(variant.name()))
        .toList();
  }

  static boolean isWanted(String name) {
    return FILTER.matcher(name).find();
  }

  static List<Variant> named(List<String> names) {
    Set<String> wanted = Set.copyOf(names);
    return variants().stream().filter(variant -> wanted.contains(variant.name())).toList();
  }

  private static List<Variant> variantsOf(Method method) {
    Case declared = method.getAnnotation(Case.class);
    boolean huge = declared.needs() == Case.Needs.GIGABYTES;
    List<Variant> variants = new ArrayList<>();
    for (int ranks : declared.ranks()) {
      for (String flags : declared.flags()) {
        for (List<Object> choices : combinations(method)) {
          variants.add(new Variant(method, choices, new Setup(ranks, flags, huge)));
        }
      }
    }
    return variants;
  }

  private static List<List<Object>> combinations(Method method) {
    List<List<Object>> combinations = List.of(List.of());
    for (Class<?> type : method.getParameterTypes()) {
      if (type.isEnum()) {
        List<List<Object>> longer = new ArrayList<>();
        for (List<Object> start : combinations) {
          for (Object constant : type.getEnumConstants()) {
            longer.add(Stream.concat(start.stream(), Stream.of(constant)).toList());
          }
        }
        combinations = longer;
      }
    }
    return combinations;
  }
}
