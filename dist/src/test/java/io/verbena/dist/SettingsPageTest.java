package io.verbena.dist;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.spi.Setting;
import io.verbena.spi.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class SettingsPageTest {
  @Test
  void theTableHasEverySettingWithItsSpellingsValuesAndDefault() throws IOException {
    List<String[]> rows =
        Files.readAllLines(Launch.ROOT.resolve("docs/running.md")).stream()
            .filter(line -> line.contains("<br>`-Dverbena."))
            .map(line -> line.replace("`", "").substring(2).split(" \\| ", -1))
            .toList();
    assertThat(rows).hasSameSizeAs(Setting.values());
    for (Setting setting : Setting.values()) {
      String names = setting.flag() + "<br>-D" + setting.property() + "<br>" + setting.variable();
      assertThat(rows)
          .filteredOn(row -> row[0].equals(names))
          .as(names)
          .singleElement()
          .satisfies(
              row -> {
                List<String> choices = setting.choices();
                assertThat(row[1])
                    .isEqualTo(
                        choices.isEmpty()
                            ? setting.kind().name().toLowerCase(Locale.ROOT)
                            : String.join(", ", choices));
                assertThat(Settings.defaults().with(setting.flag(), row[2]).get(setting))
                    .isEqualTo(setting.defaultValue());
              });
    }
  }
}
