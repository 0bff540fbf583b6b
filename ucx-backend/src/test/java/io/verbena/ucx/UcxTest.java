package io.verbena.ucx;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each test is a plain JVM of its own, since a process loads one UCX and reads its variables once.
 */
@Tag("slow")
class UcxTest {
  private static final Map<String, String> STRUCTS =
      Map.of(
          "REQUEST", "ucp_request_param_t",
          "HANDLER", "ucp_am_handler_param_t",
          "ENDPOINT", "ucp_ep_params_t",
          "MAP", "ucp_mem_map_params_t");

  private record Outcome(int status, String output, String errors) {}

  @TempDir Path folder;

  @Nested
  @DisabledIfEnvironmentVariable(named = "WITHOUT_DEBIAN_UCX", matches = ".+")
  class OfTheSystem extends Installation {
    OfTheSystem() {
      super(List.of());
    }
  }

  @Nested
  @DisabledIfEnvironmentVariable(named = "WITHOUT_CONDA_UCX", matches = ".+")
  class OfCondaForge extends Installation {
    OfCondaForge() {
      super(List.of("../tools/with-conda-ucx"));
    }
  }

  @Test
  void aLibraryThatDoesNotLoadIsReportedWithTheRemedy() throws Exception {
    Files.createFile(folder.resolve("libucp.so.0"));
    Outcome outcome =
        run(
            Map.of("LD_LIBRARY_PATH", folder.toString()),
            ProcessScenarios.java(folder, ProcessScenarios.class, "survey", "ucx"));
    assertThat(outcome.output()).contains("libucp.so.0 cannot be loaded", "LD_LIBRARY_PATH");
    assertThat(outcome.errors()).isEmpty();
  }

  private Outcome run(Map<String, String> variables, List<String> command) throws Exception {
    Path output = folder.resolve("output");
    Path errors = folder.resolve("errors");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectOutput(output.toFile()).redirectError(errors.toFile());
    builder.environment().keySet().removeIf(name -> name.matches("UCX_.*|.*JAVA.*_OPTIONS"));
    builder.environment().putAll(variables);
    Process process = builder.start();
    try {
      assertThat(process.waitFor(Duration.ofMinutes(5))).as("it ends").isTrue();
      return new Outcome(process.exitValue(), Files.readString(output), Files.readString(errors));
    } finally {
      process.destroyForcibly();
    }
  }

  abstract class Installation {
    private final List<String> wrapper;

    Installation(List<String> wrapper) {
      this.wrapper = wrapper;
    }

    private Outcome runWrapped(Map<String, String> variables, List<String> command)
        throws Exception {
      List<String> wrapped = new ArrayList<>(wrapper);
      wrapped.addAll(command);
      return run(variables, wrapped);
    }

    private Outcome runOver(String transports, Class<?> main, String... args) throws Exception {
      return runWrapped(Map.of("UCX_TLS", transports), ProcessScenarios.java(folder, main, args));
    }

    @ParameterizedTest
    @ValueSource(strings = {"sm", "tcp"})
    void linksKeepTheirPromisesWithoutAWarning(String transports) throws Exception {
      assertThat(runOver(transports, LinkScenarios.class, "allocation"))
          .isEqualTo(new Outcome(0, "", ""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"sm", "tcp"})
    void aHaltEndsGetsAndAKilledPeerIsLostAndLeavesNoFile(String transports) throws Exception {
      Outcome outcome = runOver(transports, ProcessScenarios.class, "kill");
      assertThat(outcome.status()).as(outcome.errors()).isZero();
    }

    @Test
    void theJvmKeepsItsSignalsWhateverUcxIsTold() throws Exception {
      Map<String, String> harmful =
          Map.of("UCX_TLS", "sm", "UCX_HANDLE_ERRORS", "bt", "UCX_DEBUG_SIGNO", "HUP");
      assertThat(
              runWrapped(harmful, ProcessScenarios.java(folder, ProcessScenarios.class, "signals")))
          .isEqualTo(new Outcome(129, "caught 1000000\n", ""));
    }

    @Test
    void theSurveyNamesTheVersionAndOnlyLoopbackForTcp() throws Exception {
      String version = wrapper.isEmpty() ? "UCX 1." : "UCX 1.22.";
      assertThat(runOver("tcp", ProcessScenarios.class, "survey", "ucx").output())
          .startsWith(version)
          .endsWith("transports and devices: tcp/lo\nobstacle: null\n");
    }

    @Test
    void nothingIsOpenToOthersUnlessAsked() throws Exception {
      List<String> survey = ProcessScenarios.java(folder, ProcessScenarios.class, "survey", "ucx");
      assertThat(runWrapped(Map.of(), survey).output())
          .contains("posix/", "obstacle: null")
          .doesNotContain("tcp/", "sysv/");
    }

    @ParameterizedTest
    @CsvSource({"'sm,tcp', auto, no RDMA device", "self, ucx, UCX_TLS", "none, ucx, UCX_TLS"})
    void obstaclesAreNamed(String transports, String setting, String words) throws Exception {
      Outcome outcome = runOver(transports, ProcessScenarios.class, "survey", setting);
      assertThat(outcome.status()).as(outcome.errors()).isZero();
      assertThat(outcome.output()).containsPattern("obstacle: .*" + words);
    }

    @Test
    @DisabledIfEnvironmentVariable(named = "WITHOUT_HEADERS", matches = ".+")
    void theLayoutIsTheHeaders() throws Exception {
      StringBuilder source = new StringBuilder("#include <ucp/api/ucp.h>\n");
      String check = "_Static_assert(%s, \"\");\n";
      for (Field field : Layout.class.getDeclaredFields()) {
        String[] name = field.getName().split("_", 2);
        String struct = STRUCTS.get(name[0]);
        if (name[0].startsWith("UC")) {
          source.append(check.formatted(field.getName() + " == " + field.get(null)));
        } else if (struct != null) {
          String member = name[1].toLowerCase(Locale.ROOT);
          source.append(
              check.formatted("offsetof(" + struct + ", " + member + ") == " + field.get(null)));
          source.append(check.formatted("sizeof(" + struct + ") <= " + Layout.STRUCT_BYTES));
        }
      }
      source.append(check.formatted("sizeof(ucs_status_t) == 1 && UCS_MEMORY_TYPE_HOST == 0"));
      source.append(check.formatted("UCS_INPROGRESS == " + Ucp.IN_PROGRESS));
      Path file = Files.writeString(folder.resolve("layout.c"), source);
      String compile = "gcc -fsyntax-only -I \"${LD_LIBRARY_PATH%%:*}/../include\" \"$0\"";
      assertThat(runWrapped(Map.of(), List.of("sh", "-c", compile, file.toString())))
          .isEqualTo(new Outcome(0, "", ""));
    }
  }
}
