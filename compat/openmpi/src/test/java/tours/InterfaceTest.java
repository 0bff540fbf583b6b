package tours;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.invoke.MethodType;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What source and class files need to find in the package, and that the tours use all of it. */
class InterfaceTest {
  private static final int SHOWN = Modifier.PROTECTED | Modifier.ABSTRACT | Modifier.STATIC;

  @Test
  void toursPassInAJobOfOneRank(@TempDir Path folder) throws Exception {
    Tours.main(new String[] {folder.toString()});
    assertThat(MPI.isFinalized()).isTrue();
  }

  @Test
  void everyListedNameIsThereWithItsTypes() throws Exception {
    List<String> missing = new ArrayList<>();
    Class<?> type = Object.class;
    int members = 0;
    for (String line : listed()) {
      if (line.startsWith(" ")) {
        members++;
        if (!membersOf(type).contains(line.strip())) {
          missing.add(nameOf(type) + ":" + line);
        }
      } else {
        String[] sides = line.split(" < ", -1);
        type = Class.forName("mpi." + sides[0].replaceFirst(".* ", "").replace('.', '$'));
        assertThat(headingOf(type)).isEqualTo(sides[0]);
        assertThat(supertypesOf(type))
            .containsAll(sides.length > 1 ? List.of(sides[1].split(" ", -1)) : List.of());
      }
    }
    assertThat(members).isGreaterThan(700);
    assertThat(missing).isEmpty();
  }

  /** A class file holds the values of constants, so these are Open MPI's and no other is one. */
  @Test
  void onlyOpenMpisConstantsAreCompileTimeConstants() throws Exception {
    List<String> constants =
        classesBeside(MPI.class).stream()
            .flatMap(model -> model.fields().stream())
            .filter(field -> Modifier.isPublic(field.flags().flagsMask()))
            .filter(field -> field.findAttribute(Attributes.constantValue()).isPresent())
            .map(field -> field.fieldName().stringValue())
            .toList();
    assertThat(constants)
        .containsExactlyInAnyOrder("TYPE_SHARED", "WIN_NULL", "FLAVOR_PRIVATE", "FLAVOR_SHARED");
    assertThat(List.of(Comm.TYPE_SHARED, Win.WIN_NULL, Win.FLAVOR_PRIVATE, Win.FLAVOR_SHARED))
        .containsExactly(0, 0, 0, 1);
  }

  @Test
  void toursCallEveryPublicMethod() throws Exception {
    Set<String> called = new HashSet<>();
    for (ClassModel model : classesBeside(Tours.class)) {
      for (PoolEntry entry : model.constantPool()) {
        if (entry instanceof MemberRefEntry member
            && member.owner().asInternalName().matches("(mpi|tours)/.*")) {
          called.add(resolved(member));
        }
      }
    }
    List<String> uncalled = new ArrayList<>();
    for (ClassModel model : classesBeside(MPI.class)) {
      Class<?> type = Class.forName(model.thisClass().asInternalName().replace('/', '.'));
      callsOf(type)
          .filter(call -> Modifier.isPublic(type.getModifiers()) && !call.isSynthetic())
          // The struct makes these, and so do the tours' subclasses, through methods of their own.
          .filter(call -> !call.getName().endsWith("$Data") && !call.getName().equals("newData"))
          .map(InterfaceTest::keyOf)
          .filter(key -> !called.contains(key))
          .forEach(uncalled::add);
    }
    assertThat(uncalled).isEmpty();
  }

  /** A form for NIO buffers only hands over to its twin for all buffers, so the two are one. */
  private static String keyOf(Executable call) {
    Class<?> owner = call.getDeclaringClass();
    return (Modifier.isPublic(owner.getModifiers()) ? owner : Comm.class).getName()
        + " "
        + describe(call).replaceAll("\\bBuffer\\b", "Object");
  }

  private static String resolved(MemberRefEntry member) throws ClassNotFoundException {
    Class<?> type = Class.forName(member.owner().asInternalName().replace('/', '.'));
    for (; type != null; type = type.getSuperclass()) {
      for (Executable call : callsOf(type).filter(call -> !call.isSynthetic()).toList()) {
        Class<?> result = call instanceof Method method ? method.getReturnType() : void.class;
        if (member.name().equalsString(call instanceof Method ? call.getName() : "<init>")
            && member
                .type()
                .equalsString(
                    MethodType.methodType(result, call.getParameterTypes()).descriptorString())) {
          return keyOf(call);
        }
      }
    }
    return "";
  }

  private static List<String> listed() throws IOException {
    try (InputStream list = InterfaceTest.class.getResourceAsStream("interface.txt")) {
      return new String(list.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isEmpty() && !line.startsWith("#"))
          .toList();
    }
  }

  private static List<ClassModel> classesBeside(Class<?> type) throws Exception {
    List<ClassModel> models = new ArrayList<>();
    Path own = Path.of(type.getResource(type.getSimpleName() + ".class").toURI());
    try (Stream<Path> files = Files.list(own.getParent())) {
      for (Path file : files.filter(file -> file.toString().endsWith(".class")).toList()) {
        models.add(ClassFile.of().parse(file));
      }
    }
    return models;
  }

  private static String nameOf(Class<?> type) {
    return type.isMemberClass()
        ? nameOf(type.getEnclosingClass()) + "." + type.getSimpleName()
        : type.getSimpleName();
  }

  private static String headingOf(Class<?> type) {
    assertThat(Modifier.isPublic(type.getModifiers())).isTrue();
    return (type.isInterface()
            ? "interface "
            : Modifier.isAbstract(type.getModifiers()) ? "abstract " : "")
        + nameOf(type);
  }

  private static List<String> supertypesOf(Class<?> type) {
    return Stream.concat(
            Stream.ofNullable(type.getSuperclass()), Arrays.stream(type.getInterfaces()))
        .map(InterfaceTest::nameOf)
        .toList();
  }

  private static Stream<Executable> callsOf(Class<?> type) {
    return Stream.<Executable>concat(
            Arrays.stream(type.getDeclaredMethods()), Arrays.stream(type.getDeclaredConstructors()))
        .filter(call -> (call.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0);
  }

  private static Set<String> membersOf(Class<?> type) {
    return Stream.concat(
            callsOf(type).filter(call -> !call.isSynthetic()).map(InterfaceTest::describe),
            Arrays.stream(type.getFields())
                .map(
                    field ->
                        modifiers(field.getModifiers())
                            + nameOf(field.getType())
                            + " "
                            + field.getName()))
        .collect(toSet());
  }

  private static String modifiers(int all) {
    return (Modifier.toString(all & SHOWN) + " ").stripLeading();
  }

  private static String describe(Executable call) {
    return modifiers(call.getModifiers())
        + (call instanceof Method method
            ? nameOf(method.getReturnType()) + " " + method.getName()
            : "new")
        + Arrays.stream(call.getParameterTypes())
            .map(InterfaceTest::nameOf)
            .collect(joining(", ", "(", ")"))
        + (List.of(call.getExceptionTypes()).contains(MPIException.class) ? "!" : "");
  }
}
