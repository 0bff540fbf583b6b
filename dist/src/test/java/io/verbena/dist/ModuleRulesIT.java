package io.verbena.dist;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.verbena.Datatype;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.foreign.MemoryLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.w3c.dom.NodeList;

/** Which module may use which, held against the poms and against what the classes refer to. */
class ModuleRulesIT {
  /** By folder. All may use the JDK, and JSpecify's annotations. */
  private static final Map<String, Set<String>> MAY_USE =
      Map.ofEntries(
          entry("api", Set.of()),
          entry("spi", Set.of()),
          entry("linux", Set.of()),
          entry("memreg", Set.of("spi", "linux")),
          entry("shm-backend", Set.of("spi", "memreg", "linux")),
          entry("tcp-fallback", Set.of("spi", "linux")),
          entry("verbs-backend", Set.of("spi", "memreg", "linux")),
          entry("ucx-backend", Set.of("spi", "memreg", "linux", "jucx")),
          entry("collectives", Set.of()),
          entry("objects", Set.of("api")),
          entry("stalls", Set.of()),
          entry(
              "core", Set.of("api", "spi", "collectives", "objects", "memreg", "stalls", "agrona")),
          entry("mpiio", Set.of("api")),
          entry("pages", Set.of("encoder")),
          entry("profile", Set.of("api", "stalls")),
          entry("profile/page", Set.of("pages")),
          entry("launcher", Set.of("spi", "linux", "stalls", "picocli")),
          entry("compat/openmpi", Set.of("api", "mpiio")),
          entry("compat/mpj", Set.of("api")),
          entry(
              "bench",
              Set.of(
                  "api",
                  "mpiio",
                  "pages",
                  "linux",
                  "jackson-databind",
                  "jackson-dataformat-csv",
                  "commons-io",
                  "hipparchus-core",
                  "HdrHistogram",
                  "progressbar",
                  "picocli")),
          entry("bench/openmpi", Set.of("api", "mpiio", "bench", "compat/openmpi")),
          entry("bench/mpj", Set.of("api", "bench", "compat/mpj")),
          entry("bench/parts", Set.of()),
          entry("examples", Set.of("api", "mpiio")),
          entry(
              "testing",
              Set.of("api", "spi", "launcher", "junit-jupiter-api", "junit-platform-launcher")),
          entry("dist", Set.of("api", "mpiio")));

  private static final Map<String, String> LIBRARIES =
      Map.ofEntries(
          entry("org.agrona.", "agrona"),
          entry("picocli.", "picocli"),
          entry("org.HdrHistogram.", "HdrHistogram"),
          entry("me.tongfei.", "progressbar"),
          entry("org.junit.jupiter.", "junit-jupiter-api"),
          entry("org.opentest4j.", "junit-jupiter-api"),
          entry("org.junit.platform.", "junit-platform-launcher"),
          entry("org.jspecify.", "jspecify"),
          entry("org.openucx.", "jucx"),
          entry("tools.jackson.", "jackson-databind"),
          entry("com.fasterxml.jackson.", "jackson-databind"),
          entry("org.apache.commons.io.", "commons-io"),
          entry("org.hipparchus.", "hipparchus-core"),
          entry("org.owasp.encoder.", "encoder"));

  /** The types whose values cannot change, though their fields do not show it. */
  private static final List<Class<?>> IMMUTABLE =
      List.of(
          String.class,
          Class.class,
          Datatype.class,
          Duration.class,
          MethodHandle.class,
          VarHandle.class,
          MemoryLayout.class,
          StackWalker.class);

  static Set<String> modules() {
    return new TreeSet<>(MAY_USE.keySet());
  }

  @Test
  void everyModuleHasARule() throws Exception {
    assertThat(select("pom.xml", "/project/modules/module"))
        .containsExactlyInAnyOrderElementsOf(modules());
    assertThat(select("pom.xml", "/project/dependencies/dependency[not(scope='test')]/artifactId"))
        .containsExactly("jspecify");
  }

  @ParameterizedTest
  @MethodSource("modules")
  void pomsNameOnlyWhatIsAllowed(String module) throws Exception {
    // dist gathers all the others, and programs compile against only one.
    String scopes = module.equals("dist") ? "not(scope)" : "not(scope='test')";
    assertThat(
            select(
                module + "/pom.xml", "/project/dependencies/dependency[" + scopes + "]/artifactId"))
        .map(artifact -> artifact.replace("verbena-", ""))
        .isSubsetOf(MAY_USE.get(module).stream().map(each -> each.replace("compat/", "")).toList());
  }

  /**
   * Maven also puts a dependency's dependencies on the class path, so the poms do not settle it.
   */
  @ParameterizedTest
  @MethodSource("modules")
  void classesUseOnlyWhatIsAllowed(String module) throws IOException {
    assumeTrue(!classNames(module).isEmpty(), "the module has no classes in this build");
    Map<String, String> owners = new HashMap<>();
    for (String owner : modules()) {
      classNames(owner).forEach(name -> owners.put(name, owner));
    }
    // The dialects have classes of the same names.
    for (String owner : MAY_USE.get(module)) {
      classNames(owner).forEach(name -> owners.put(name, owner));
    }
    classNames(module).forEach(name -> owners.put(name, module));
    Set<String> allowed = new HashSet<>(MAY_USE.get(module));
    allowed.addAll(List.of(module, "jspecify"));
    assertThat(references(module))
        .isNotEmpty()
        .filteredOn(reference -> !allowed.contains(ownerOf(reference.to(), owners)))
        .filteredOn(reference -> !reference.isToPublicJdk())
        .isEmpty();
  }

  @Test
  void coreHasNoMutableStaticState() throws Exception {
    List<String> names = classNames("core");
    List<Field> mutable = new ArrayList<>();
    for (String name : names) {
      mutable.addAll(mutableStatics(Class.forName(name)));
    }
    assertThat(names).isNotEmpty();
    assertThat(mutable)
        .map(field -> field.getDeclaringClass().getSimpleName() + "." + field.getName())
        .isEmpty();
  }

  @SuppressWarnings("unused")
  private static final class Offender {
    static int counter;
    static final List<String> NAMES = new ArrayList<>();
    static final List<int[]> NESTED = List.of(new int[1]);
    static final List<String> FINE = List.of("constant");
  }

  @Test
  void mutableStateIsRecognised() throws Exception {
    assertThat(mutableStatics(Offender.class))
        .map(Field::getName)
        .containsExactlyInAnyOrder("counter", "NAMES", "NESTED");
  }

  private static List<Field> mutableStatics(Class<?> type) throws IllegalAccessException {
    List<Field> mutable = new ArrayList<>();
    for (Field field : type.getDeclaredFields()) {
      if (Modifier.isStatic(field.getModifiers())
          && !field.isSynthetic()
          && canChange(field, null, new HashSet<>())) {
        mutable.add(field);
      }
    }
    return mutable;
  }

  private static boolean canChange(Field field, Object owner, Set<Object> seen)
      throws IllegalAccessException {
    field.setAccessible(true);
    return !Modifier.isFinal(field.getModifiers())
        || (!field.getType().isPrimitive() && canChange(field.get(owner), seen));
  }

  private static boolean canChange(Object value, Set<Object> seen) throws IllegalAccessException {
    if (value == null
        || value instanceof Enum<?>
        || value.getClass() == Object.class
        || IMMUTABLE.stream().anyMatch(type -> type.isInstance(value))
        || !seen.add(value)) {
      return false;
    }
    Class<?> type = value.getClass();
    if (type.isArray()) {
      return Array.getLength(value) > 0;
    }
    boolean changes = false;
    if (value instanceof Iterable<?> items && type.getName().contains("ImmutableCollections")) {
      for (Object item : items) {
        changes |= canChange(item, seen);
      }
      return changes;
    }
    for (; type.getName().startsWith("io.verbena."); type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        changes |= !Modifier.isStatic(field.getModifiers()) && canChange(field, value, seen);
      }
    }
    return changes || (type != Object.class && type != Record.class);
  }

  private record Reference(String from, String to, String place) {
    boolean isToPublicJdk() {
      return place.matches("(java|jdk)\\.\\S+")
          && !place.matches("jdk\\.(unsupported|incubator).*");
    }
  }

  private static List<Reference> references(String module) throws IOException {
    StringWriter report = new StringWriter();
    PrintWriter writer = new PrintWriter(report);
    ToolProvider jdeps = ToolProvider.findFirst("jdeps").orElseThrow();
    // Given the folder, it would find a module there and want those that it requires.
    Stream<String> files =
        classNames(module).stream()
            .map(name -> classes(module).resolve(name.replace('.', '/') + ".class").toString());
    String[] arguments = Stream.concat(Stream.of("-verbose:class"), files).toArray(String[]::new);
    assertThat(jdeps.run(writer, writer, arguments)).isZero();
    return Pattern.compile("(?m)^ +(\\S+) +-> (\\S+) +(.+)$")
        .matcher(report.toString())
        .results()
        .map(line -> new Reference(line.group(1), line.group(2), line.group(3)))
        .toList();
  }

  private static String ownerOf(String className, Map<String, String> owners) {
    return LIBRARIES.entrySet().stream()
        .filter(library -> className.startsWith(library.getKey()))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(owners.getOrDefault(className, "unknown"));
  }

  private static Path classes(String module) {
    return Launch.ROOT.resolve(module, "target", "classes");
  }

  private static List<String> classNames(String module) throws IOException {
    if (!Files.isDirectory(classes(module))) {
      return List.of();
    }
    try (Stream<Path> files = Files.walk(classes(module))) {
      return files
          .map(file -> classes(module).relativize(file).toString())
          .filter(name -> name.endsWith(".class") && !name.equals("module-info.class"))
          .map(name -> name.replace(".class", "").replace('/', '.'))
          .toList();
    }
  }

  private static List<String> select(String pom, String path) throws Exception {
    var document =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(Launch.ROOT.resolve(pom).toFile());
    NodeList nodes =
        (NodeList)
            XPathFactory.newInstance().newXPath().evaluate(path, document, XPathConstants.NODESET);
    return IntStream.range(0, nodes.getLength())
        .mapToObj(i -> nodes.item(i).getTextContent())
        .toList();
  }
}
