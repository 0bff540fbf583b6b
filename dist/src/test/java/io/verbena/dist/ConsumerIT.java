package io.verbena.dist;

import static io.verbena.dist.Launch.concat;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.dist.Launch.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Clones Verbena, installs it in a Maven repository of its own, and builds a project on that. */
@Tag("slow")
@EnabledOnOs(OS.LINUX)
class ConsumerIT {
  private static final String VERSION = System.getProperty("project.version");
  private static final String JAVA = System.getProperty("java.home") + "/bin/java";
  private static final String MAIN = "io.verbena.launcher.Main";
  private static final String APP = "target/app-1.jar";
  private static final String MODULES = APP + ":target/dependency";

  @TempDir static Path folder;
  private static Path repository;
  private static Path project;

  @BeforeAll
  static void installAndBuild() throws Exception {
    repository = folder.resolve("repository");
    Path downloads = Path.of(System.getProperty("localRepository"));
    linkAllBut("io", downloads, repository);
    linkAllBut("verbena", downloads.resolve("io"), repository.resolve("io"));

    // The files as they are now, committed or not.
    List<String> git =
        List.of("git", "--git-dir=" + folder.resolve("origin"), "--work-tree=" + Launch.ROOT);
    succeed(folder, words("git init --quiet --bare origin"));
    succeed(folder, concat(git, words("add --all")));
    succeed(folder, concat(git, words("-c user.name=test -c user.email= commit --message=all")));
    succeed(folder, List.of("git", "clone", "file://" + folder.resolve("origin"), "clone"));
    maven(folder.resolve("clone"), "-Dmaven.test.skip=true -DskipArchive install");

    project = folder.resolve("project");
    succeed(folder, List.of("cp", "-r", Tour.PROJECT.toString(), project.toString()));
    maven(project, "-Dinstalled.version=" + VERSION + " package");
  }

  /** So nothing is downloaded twice, and the user's own Verbena is neither seen nor replaced. */
  private static void linkAllBut(String name, Path from, Path to) throws IOException {
    Files.createDirectories(to);
    try (Stream<Path> entries = Files.list(from)) {
      for (Path entry : entries.filter(each -> !each.endsWith(name)).toList()) {
        Files.createSymbolicLink(to.resolve(entry.getFileName()), entry);
      }
    }
  }

  /** JUnit warns of links that lead out of its folder. */
  @AfterAll
  static void removeLinks() throws IOException {
    try (Stream<Path> entries = Files.walk(repository, 2)) {
      for (Path link : entries.filter(Files::isSymbolicLink).toList()) {
        Files.delete(link);
      }
    }
  }

  private static void maven(Path in, String arguments) throws Exception {
    List<String> maven = List.of("mvn", "--batch-mode", "-Dmaven.repo.local=" + repository);
    succeed(in, concat(maven, words(arguments)));
  }

  private static void succeed(Path in, List<String> command) throws Exception {
    Map<String, String> variables =
        Map.of(
            "MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
            "GIT_CONFIG_GLOBAL", "/dev/null");
    Result result = Launch.run(in, variables, command);
    assertThat(result.exitCode()).as(result.out() + result.error()).isZero();
  }

  private static List<String> words(String text) {
    return List.of(text.split(" ", -1));
  }

  private static Result java(String arguments) throws Exception {
    return Launch.run(project, concat(List.of(JAVA), words(arguments)));
  }

  private static Result verbena(String arguments) throws Exception {
    return Launch.run(project, concat(List.of(Launch.VERBENA), words(arguments)));
  }

  /** The project's jar and its dependencies, less those whose names start so. */
  private static String jarsWithout(String prefix) {
    return Stream.of(project.resolve("target/dependency").toFile().list())
        .filter(name -> !name.startsWith(prefix))
        .map(name -> ":target/dependency/" + name)
        .collect(Collectors.joining("", APP, ""));
  }

  private static Path installed(String artifact, String ending) {
    return repository.resolve("io/verbena", artifact, VERSION, artifact + "-" + VERSION + ending);
  }

  @Test
  void oneDependencyBringsWhatRunsAndNoMore() {
    assertThat(List.of(project.resolve("target/dependency").toFile().list()))
        .map(name -> name.replaceFirst("-\\d.*", ".jar"))
        .containsExactlyInAnyOrder(
            Launch.ROOT
                .resolve("dist/target/lib")
                .toFile()
                .list((_, name) -> name.endsWith(".jar")))
        .filteredOn(name -> !name.startsWith("verbena"))
        .containsExactlyInAnyOrder("agrona.jar", "jucx.jar", "picocli.jar");
  }

  @ParameterizedTest
  @CsvSource({
    "verbena, sources, module-info.java",
    "verbena, javadoc, io/verbena/file/ParallelFile.html",
    "verbena-api, sources, io/verbena/Mpi.java",
    "verbena-api, javadoc, io/verbena/Mpi.html",
    "verbena-mpiio, javadoc, io/verbena/file/ParallelFile.html",
    "verbena-testing, javadoc, io/verbena/testing/MpiTest.html",
    "verbena-core, sources, io/verbena/core/Engine.java"
  })
  void sourcesAndJavadocAreInstalled(String artifact, String kind, String file) throws IOException {
    try (ZipFile jar = new ZipFile(installed(artifact, "-" + kind + ".jar").toFile())) {
      assertThat(jar.stream().map(ZipEntry::getName)).contains(file);
    }
  }

  @Test
  void theProjectsOwnTestsRanOnSeveralRanks() {
    assertThat(project.resolve("target/surefire-reports/app.RanksTest.txt"))
        .content()
        .contains("Tests run: 3, Failures: 0, Errors: 0, Skipped: 0");
  }

  @Test
  void theLauncherRunsFromTheClassPath() throws Exception {
    String launcher = "-cp " + APP + ":target/dependency/* " + MAIN;
    assertThat(java(launcher + " run -n 2 app.Tour a").lines()).isEqualTo(Tour.output("null"));
  }

  @Test
  void theLauncherRunsFromTheModulePath() throws Exception {
    String launcher = "-p " + MODULES + " -m io.verbena.launcher/" + MAIN;
    assertThat(java(launcher + " run -n 2 -m app/app.Tour b").lines())
        .isEqualTo(Tour.output("app"));
  }

  @Test
  void theLauncherRunsFromAFatJar() throws Exception {
    String launcher = "-cp target/fat.jar " + MAIN;
    assertThat(java(launcher + " run -n 2 --transport tcp app.Tour c").lines())
        .isEqualTo(Tour.output("null"));
    assertThat(java(launcher + " info").out())
        .startsWith("Verbena " + VERSION)
        .contains("shm: usable", "tcp: usable")
        .doesNotContain("class path");
    java(launcher + " bench").expectFailure("not part of the Maven dependency");
    assertThat(java("-jar target/fat.jar").lines()).endsWith("tickets 1");
  }

  @Test
  void theCommandAddsVerbenaToAModulePath() throws Exception {
    assertThat(verbena("run -n 2 -p " + APP + " -m app/app.Tour d").lines())
        .isEqualTo(Tour.output("app"));
    verbena("run -p " + APP + " -m ap/app.Tour").expectFailure("there is no module ap on");
  }

  @Test
  void withoutNativeAccessTheJvmWarnsOrRefuses() throws Exception {
    String program = "-p " + MODULES + " -m app/app.Tour";
    Result warned = java(program);
    assertThat(warned.out()).endsWith("tickets 1\n");
    assertThat(warned.error()).contains("--enable-native-access=io.verbena.");
    java("--illegal-native-access=deny " + program)
        .expectFailure("Illegal native access from module io.verbena.");
  }

  @ParameterizedTest
  @CsvSource({
    "jucx, -cp, '', jucx is not on the class path",
    "jucx, -p, -m io.verbena.launcher/, jucx is not on the class path",
    "verbena-ucx, -cp, '', its jar is not on the class path"
  })
  void aMissingJarCostsOnlyItsTransport(String jar, String path, String module, String cause)
      throws Exception {
    String run = path + " " + jarsWithout(jar) + " " + module + MAIN + " run -n 2 ";
    String program = module.isEmpty() ? " app.Tour" : " -m app/app.Tour";
    // Ranks on two hosts try every transport.
    assertThat(java(run + "--simulated-hosts 2" + program).lines()).endsWith("tickets 2");
    java(run + "--transport ucx" + program).expectFailure(cause);
  }

  @Test
  void aMissingEngineIsExplained() throws Exception {
    java("-cp " + jarsWithout("verbena-core") + " app.Tour")
        .expectFailure("io.verbena:verbena", "ServicesResourceTransformer");
  }

  @ParameterizedTest
  @CsvSource({"openmpi, getSize", "mpj, Size"})
  void aDialectIsOneMoreDependency(String dialect, String method) throws Exception {
    Files.writeString(
        project.resolve("Old.java"),
        """
        void main(String[] arguments) throws Exception {
          mpi.MPI.Init(arguments);
          IO.println(mpi.MPI.COMM_WORLD.%s());
          mpi.MPI.Finalize();
        }
        """
            .formatted(method));
    String path = installed("verbena-" + dialect, ".jar") + ":target/dependency/*";
    List<String> run = words(MAIN + " run -n 2 --api " + dialect + " Old.java");
    assertThat(Launch.run(project, concat(List.of(JAVA, "-cp", path), run)).lines())
        .containsExactly("2", "2");
  }
}
