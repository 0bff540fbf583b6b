package io.verbena.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;

/** The compiler in this JVM, with the tests' class path. */
final class Javac {
  static final String CLASS_PATH = System.getProperty("java.class.path");

  private Javac() {}

  static void compile(Path classes, List<Path> sources) {
    StringWriter report = new StringWriter();
    PrintWriter writer = new PrintWriter(report);
    List<String> arguments =
        Launch.concat(
            List.of("-proc:none", "-cp", CLASS_PATH, "-d", classes.toString()),
            sources.stream().map(Path::toString).toList());
    int code =
        ToolProvider.findFirst("javac")
            .orElseThrow()
            .run(writer, writer, arguments.toArray(String[]::new));
    assertThat(code).as("%s", report).isZero();
  }
}
