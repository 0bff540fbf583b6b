package io.verbena.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The dialect of MPJ Express, by the programs in {@code compat/mpj} and beside the original. */
class MpjIT {
  private static final Path ORIGINAL = Path.of("/usr/share/java/mpj.jar");
  private static final Path LIB = Launch.ROOT.resolve("dist/target/lib");
  private static final Path SOURCES = Launch.ROOT.resolve("compat/mpj/src/test/java/tour");
  private static final Path PROGRAMS = Launch.ROOT.resolve("compat/mpj/target/test-classes");

  private static final List<String> CLASSES =
      Stream.of(
              """
              mpi.MPI mpi.Comm mpi.Intracomm mpi.Intercomm mpi.Cartcomm mpi.Graphcomm mpi.CartParms
              mpi.GraphParms mpi.ShiftParms mpi.Datatype mpi.BasicType mpi.Contiguous mpi.Vector
              mpi.Indexed mpi.Struct mpi.Group mpi.Op mpi.User_function mpi.Request mpi.Prequest
              mpi.Status mpi.MPIException mpi.Errhandler mpi.Freeable mpjbuf.Buffer
              mpjbuf.BufferFactory mpjbuf.Type mpjbuf.BufferException mpjbuf.BufferOverflowException
              mpjbuf.BufferUnderflowException mpjbuf.DynamicBufferException
              mpjbuf.IllegalArgumentException mpjbuf.SectionSizeMismatchException
              mpjbuf.TypeMismatchException mpjbuf.WrongStateException"""
                  .split("\\s+", -1))
          .toList();

  /** What only the original's devices and memory pools use, and a datatype that is no type. */
  private static final String INTERNAL =
      ".*(Lmpjdev/|srcID).*|mpi.Datatype.<init>.*|mpjbuf.Buffer.(copy|setEncoding|.etDynamicBuffer).*"
          + "|mpjbuf.BufferFactory.(<init>|init\\(\\)|finalixe|destroyBuffer|createBuffer).*";

  @TempDir Path folder;

  private Launch.Result run(Path classes, String... program) throws Exception {
    List<String> command =
        Launch.verbena(
            "run", "-n", "4", "--api", "mpj", "-XX:TieredStopAtLevel=1", "-cp", classes.toString());
    return Launch.run(folder, Launch.concat(command, List.of(program)));
  }

  @Test
  void theSameClassFilesGiveTheSameResultsOnBothLibraries() throws Exception {
    assumeTrue(Launch.whyWithout("MPJ").isEmpty() && Launch.whyWithout("HOSTS").isEmpty());
    List<String> javac =
        new ArrayList<>(List.of("-cp", ORIGINAL.toString(), "-d", folder.toString()));
    filesIn(SOURCES).stream()
        .filter(file -> !file.endsWith("Extras.java"))
        .forEach(file -> javac.add(file.toString()));
    ToolProvider compiler = ToolProvider.findFirst("javac").orElseThrow();
    assertThat(compiler.run(System.out, System.err, javac.toArray(String[]::new))).isZero();

    String tool = Launch.ROOT.resolve("tools/mpj-express").toString();
    List<String> command =
        List.of("timeout", "30", tool, "multicore", "4", ".", "tour.Tour", "common", "two words");
    Launch.Result original;
    List<String> expected;
    // The original has races of its own, such as an Iprobe that misses what Probe has just found.
    int tries = 0;
    do {
      original = Launch.run(folder, command);
      expected = original.out().lines().filter(line -> line.startsWith("rank ")).toList();
    } while (expected.size() < 4 && ++tries < 6);
    assertThat(expected).as(original.toString()).hasSize(4);
    assertThat(run(folder, "tour.Tour", "common", "two words").lines())
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void cornersAndMistakesHaveTheirEffects() throws Exception {
    assertThat(run(PROGRAMS, "tour.Extras", "beyond").lines())
        .filteredOn("done"::equals)
        .hasSize(4);
  }

  @Test
  void anAbortOrAFatalErrorEndsTheJob() throws Exception {
    assertThat(run(PROGRAMS, "tour.Extras", "abort").exitCode()).isEqualTo(7);
    run(PROGRAMS, "tour.Extras", "fatal")
        .expectFailure("rank 1: Send at Extras.java:", "holds 2 INT");
  }

  @Test
  void everyNameOfTheOriginalIsThereWithItsTypesAndInlinedValue() throws Exception {
    assumeTrue(Launch.whyWithout("MPJ").isEmpty());
    try (URLClassLoader original = loaderOf(ORIGINAL, Path.of("/usr/share/java/log4j-1.2.jar"));
        URLClassLoader adapter = adapter()) {
      Set<String> wanted = members(original);
      wanted.removeIf(member -> member.matches(INTERNAL));
      assertThat(wanted).hasSizeGreaterThan(400);
      assertThat(members(adapter)).containsAll(wanted);
      for (String name :
          List.of(
              "IDENT",
              "CONGRUENT",
              "SIMILAR",
              "UNEQUAL",
              "DEBUG",
              "UNDEFINED",
              "ANY_SOURCE",
              "ANY_TAG",
              "CART",
              "GRAPH")) {
        assertThat(adapter.loadClass("mpi.MPI").getField(name).get(null))
            .as(name)
            .isEqualTo(original.loadClass("mpi.MPI").getField(name).get(null));
      }
    }
  }

  @Test
  void theProgramsCallEveryPublicMethod() throws Exception {
    Set<String> called = new HashSet<>();
    for (Path file : filesIn(PROGRAMS.resolve("tour"))) {
      for (PoolEntry entry : ClassFile.of().parse(file).constantPool()) {
        if (entry instanceof MemberRefEntry member
            && member.owner().asInternalName().startsWith("mp")) {
          called.add(member.name().stringValue() + member.type().stringValue());
        }
      }
    }
    try (URLClassLoader adapter = adapter()) {
      assertThat(members(adapter))
          .filteredOn(
              member ->
                  member.matches("mpi\\.\\w+\\.\\w+\\(.*")
                      && !member.startsWith("mpi.User_function"))
          .map(member -> member.replaceFirst("mpi\\.\\w+\\.", "").replace(" static", ""))
          .isNotEmpty()
          .isSubsetOf(called);
    }
  }

  private static List<Path> filesIn(Path directory) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files.toList();
    }
  }

  private static URLClassLoader adapter() throws IOException {
    return loaderOf(LIB.resolve("dialects/mpj.jar"), LIB.resolve("verbena-api.jar"));
  }

  private static URLClassLoader loaderOf(Path jar, Path needed) throws IOException {
    return new URLClassLoader(
        new URL[] {jar.toUri().toURL(), needed.toUri().toURL()},
        ClassLoader.getPlatformClassLoader());
  }

  /** The public ones, also those that are inherited from outside the JDK, and the supertypes. */
  private static Set<String> members(ClassLoader loader) throws ClassNotFoundException {
    Set<String> members = new TreeSet<>();
    for (String name : CLASSES) {
      Class<?> type = loader.loadClass(name);
      for (Class<?> parent = type; parent != null; parent = parent.getSuperclass()) {
        members.add(name + " is " + parent.getName());
      }
      for (Field field : type.getFields()) {
        members.add(
            describe(
                name,
                field.getName() + " ",
                field.getType().descriptorString(),
                field.getModifiers()));
      }
      for (var method : type.getMethods()) {
        if (method.getDeclaringClass().getClassLoader() != null) {
          String descriptor =
              MethodType.methodType(method.getReturnType(), method.getParameterTypes())
                  .descriptorString();
          members.add(describe(name, method.getName(), descriptor, method.getModifiers()));
        }
      }
      for (var constructor : type.getConstructors()) {
        members.add(
            describe(
                name,
                "<init>",
                MethodType.methodType(void.class, constructor.getParameterTypes())
                    .descriptorString(),
                0));
      }
    }
    return members;
  }

  private static String describe(String owner, String name, String descriptor, int modifiers) {
    return owner + "." + name + descriptor + (Modifier.isStatic(modifiers) ? " static" : "");
  }
}
