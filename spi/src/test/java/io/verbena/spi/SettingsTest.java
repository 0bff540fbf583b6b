package io.verbena.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  @ParameterizedTest
  @ValueSource(strings = {"--eager-limit", "verbena.eagerLimit", "VERBENA_EAGER_LIMIT"})
  void everySpellingNamesOneSetting(String name) {
    assertThat(Settings.defaults().with(name, "77").bytes(Setting.EAGER_LIMIT)).isEqualTo(77);
  }

  @ParameterizedTest
  @CsvSource({"4096,4096", "64k,65536", "64 KiB,65536", "' 2M ',2097152", "3GB,3221225472", "5b,5"})
  void sizesReadAsPeopleTypeThem(String text, long bytes) {
    Settings settings = Settings.defaults().with("--buffer-limit", text);
    assertThat(settings.bytes(Setting.BUFFER_LIMIT)).isEqualTo(bytes);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "-1", "1.5m", "1,000", "lots", "2m", "99999999999999999999t"})
  void aBadSizeIsRefusedByName(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Settings.defaults().with("--eager-limit", text))
        .withMessageStartingWith("--eager-limit is '" + text + "'");
  }

  @Test
  void aBadWordListsTheChoices() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Settings.defaults().with("--transport", "pigeon"))
        .withMessageContainingAll("pigeon", "auto, shm, verbs, ucx, tcp");
  }

  @Test
  void aMisspeltNameListsTheRightOnesInItsSpelling() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Settings.defaults().withVariables(Map.of("VERBENA_TRANSPRT", "tcp")))
        .withMessageContainingAll("VERBENA_TRANSPRT", "VERBENA_TRANSPORT");
  }

  @Test
  void laterSourcesWinAndForeignNamesAreLeftAlone() {
    Settings settings =
        Settings.defaults()
            .withVariables(Map.of("VERBENA_TRANSPORT", "shm", "VERBENA_JOB_X", "1", "HOME", "/"))
            .withProperties(Map.of("verbena.transport", "TCP", "user.dir", "/"));
    assertThat(settings.get(Setting.TRANSPORT)).isEqualTo("tcp");
  }
}
