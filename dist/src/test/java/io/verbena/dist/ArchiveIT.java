package io.verbena.dist;

import static io.verbena.dist.Launch.concat;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.dist.Launch.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Unpacks the archive read-only in a path with spaces, and uses it through links, as a user who is
 * not root and whose home cannot be written.
 */
@EnabledOnOs(OS.LINUX)
class ArchiveIT {
  private static final String VERSION = System.getProperty("project.version");
  private static final String TOP = "verbena-" + VERSION;
  private static final Path ARCHIVE = Launch.ROOT.resolve("dist/target", TOP + ".tar.gz");

  @TempDir static Path folder;
  private static Path home;
  private static Path work;

  @BeforeAll
  static void unpack() throws Exception {
    String script =
        """
        mkdir 'my tools' work work/tmp commands
        tar -xpzf "$1" -C 'my tools'
        chmod -R a-w 'my tools'
        ln -s "my tools/$2" current
        ln -s ../current/bin/verbena ../current/bin/compat/mpirun commands
        cp "$3" work
        chmod a+rx . 'my tools' commands
        chmod -R a+rwX work
        """;
    List<String> arguments = List.of("unpack", ARCHIVE.toString(), TOP, Tour.SOURCE.toString());
    Launch.run(folder, concat(List.of("sh", "-ec", script), arguments)).lines();
    home = folder.resolve("my tools", TOP);
    work = folder.resolve("work");
  }

  private static Result shell(String script) throws Exception {
    return shell(script, "off");
  }

  private static Result shell(String script, String aotCache) throws Exception {
    List<String> asUser =
        System.getProperty("user.name").equals("root")
            ? List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups")
            : List.of();
    Map<String, String> variables =
        Map.of(
            "PATH",
            folder.resolve("commands") + ":/usr/bin:/bin",
            "HOME",
            home.toString(),
            "TMPDIR",
            work.resolve("tmp").toString(),
            "XDG_CACHE_HOME",
            "",
            "NO_VERBENA_BUILD",
            "",
            "VERBENA_AOT_CACHE",
            aotCache);
    return Launch.run(work, variables, concat(asUser, List.of("bash", "-c", script)));
  }

  @Test
  void oneFolderHoldsAllAndNamesEveryLibrary() throws IOException {
    assertThat(home.getParent().toFile().list()).containsExactly(TOP);
    assertThat(home.toFile().list())
        .containsExactlyInAnyOrder(
            "bin", "lib", "tools", "examples", "docs", "README.md", "LICENSE", "THIRD-PARTY.txt");
    try (Stream<Path> files = Files.walk(home)) {
      List<String> libraries =
          files
              .map(file -> file.getFileName().toString())
              .filter(name -> name.matches("(?!verbena|openmpi|mpj).*\\.jar"))
              .map(name -> ":" + name.replace(".jar", ")"))
              .toList();
      assertThat(libraries).doesNotHaveDuplicates();
      assertThat(home.resolve("THIRD-PARTY.txt")).content().contains(libraries);
    }
  }

  @Test
  void aJobCompilesSpawnsAndKeepsItsCachesInTheTemporaryFolder() throws Exception {
    assertThat(shell("verbena run -n 2 Tour.java file", "auto").lines())
        .isEqualTo(Tour.output("null"));
    String maps =
        """
        void main() throws IOException {
          IO.println(Files.readString(Path.of("/proc/self/maps")).contains("/aot/"));
        }
        """;
    Files.writeString(work.resolve("Maps.java"), maps).toFile().setReadable(true, false);
    assertThat(shell("mpirun -n 1 Maps.java; stat -c %a tmp/*", "auto").lines())
        .containsExactly("true", "700");
  }

  @Test
  void aLinkInPlaceOfTheTemporaryCacheIsRefused() throws Exception {
    shell(
            """
            mkdir other elsewhere
            ln -s ../elsewhere "other/verbena-$(id -un | tr -c '[:alnum:]\\n' _)"
            TMPDIR=other verbena run ~/examples/Ring.java
            """)
        .expectFailure("cannot keep compiled programs", "XDG_CACHE_HOME");
  }

  @Test
  void theOtherCommandsRun() throws Exception {
    assertThat(shell("verbena --version").lines()).containsExactly("verbena " + VERSION);
    assertThat(shell("verbena --help").out()).contains("  run ", "  bench ", "  completion ");
    assertThat(shell("verbena info").lines()).contains("shm: usable");
    assertThat(shell("verbena help info").out()).startsWith("Usage: verbena info");
    Result misspelt = shell("verbena runn");
    assertThat(misspelt.error()).contains("'runn' is not a command", "run, bench");
    assertThat(misspelt.exitCode()).isEqualTo(2);
    shell("cp ../commands/verbena .; ./verbena info").expectFailure("link to it instead");
  }

  @Test
  void theBenchmarksRun() throws Exception {
    Result result = shell("verbena bench latency:8 --runs 1 --iterations 10 --report page.html");
    assertThat(result.exitCode()).as(result.error()).isZero();
    assertThat(result.out()).containsPattern("(?m)^ *8 +\\d");
    assertThat(work.resolve("page.html")).content().contains("<svg");
  }

  @Test
  void bashCompletesCommandsOptionsAndChoices() throws Exception {
    String script =
        """
        source <(verbena completion)
        press_tab() {
          COMP_WORDS=(verbena "$@") COMP_CWORD=$# COMP_LINE="verbena $*"
          _complete_verbena 2>/dev/null
          echo "${COMPREPLY[*]}" | xargs
        }
        press_tab inf
        press_tab run --hostf
        press_tab run --transport t
        press_tab bench --iter
        press_tab bench compares
        """;
    assertThat(shell(script).lines())
        .containsExactly("info", "--hostfile", "tcp", "--iterations", "compareswap");
  }
}
