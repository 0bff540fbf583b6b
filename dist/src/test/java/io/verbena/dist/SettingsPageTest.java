package io.verbena.dist;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.spi.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Matcher;
import org.junit.jupiter.api.Test;

/** Generates the table of settings from their declaration. */
class SettingsPageTest {
  private static final String HEAD =
      """
      | Flag, property, variable | Values | Default | Meaning |
      | --- | --- | --- | --- |
      """;

  @Test
  void theTableIsWhatTheSettingsDeclare() throws IOException {
    Path page = Launch.ROOT.resolve("docs/settings.md");
    String table =
        Arrays.stream(Setting.values()).map(SettingsPageTest::row).collect(joining("", HEAD, ""));
    String fresh =
        Files.readString(page).replaceFirst("(?m)(^\\|.*\n)+", Matcher.quoteReplacement(table));
    if (Boolean.getBoolean("rewrite")) {
      Files.writeString(page, fresh);
    }
    assertThat(page)
        .as("if it is stale, run this test with -Drewrite")
        .content()
        .contains(table)
        .isEqualTo(fresh);
  }

  private static String row(Setting setting) {
    String initial = setting.defaultValue();
    return "| `%s`<br>`-D%s`<br>`%s` | %s | `%s` | %s |\n"
        .formatted(
            setting.flag(),
            setting.property(),
            setting.variable(),
            values(setting),
            setting.kind() == Setting.Kind.SIZE ? size(Long.parseLong(initial)) : initial,
            setting.description());
  }

  private static String values(Setting setting) {
    long most = setting.maximum();
    return switch (setting.kind()) {
      case CHOICE -> "`" + String.join("`, `", setting.choices()) + "`";
      case SIZE -> most == Long.MAX_VALUE ? "size" : "size, up to `" + size(most) + "`";
      case NUMBER -> most == Integer.MAX_VALUE ? "number" : "number, up to " + most;
      case NAME -> "text";
    };
  }

  /** With the largest suffix that leaves a whole number. */
  private static String size(long bytes) {
    int unit = bytes == 0 ? 0 : Math.min(Long.numberOfTrailingZeros(bytes) / 10, 4);
    return (bytes >> (10 * unit)) + String.valueOf(" kmgt".charAt(unit)).strip();
  }
}
