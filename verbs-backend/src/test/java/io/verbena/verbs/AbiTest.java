package io.verbena.verbs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
@DisabledIfEnvironmentVariable(named = "WITHOUT_HEADERS", matches = ".+")
class AbiTest {
  @Test
  void everyConstantIsWhatTheHeaderSays(@TempDir Path folder) throws Exception {
    String program = folder.resolve("abi").toString();
    run("gcc", "-Wall", "-Werror", "-o", program, "src/test/c/abi.c");
    List<String> constants = new ArrayList<>();
    for (Field field : Abi.class.getDeclaredFields()) {
      constants.add(field.getName() + "=" + field.getInt(null));
    }
    assertThat(constants).hasSameElementsAs(run(program));
  }

  @Test
  void theLibraryHasEveryFunction() {
    assertThatCode(() -> Native.load(Native.LIBRARY)).doesNotThrowAnyException();
  }

  private static List<String> run(String... command) throws Exception {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    List<String> lines = process.inputReader().readAllLines();
    assertThat(process.waitFor()).as("%s", lines).isZero();
    return lines;
  }
}
