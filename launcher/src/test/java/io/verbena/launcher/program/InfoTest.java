package io.verbena.launcher.program;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.spi.Directory;
import io.verbena.spi.Heap;
import io.verbena.spi.Inbox;
import io.verbena.spi.Settings;
import io.verbena.spi.Transport;
import io.verbena.spi.TransportProvider;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InfoTest {
  private record Finding(String name, boolean works) implements TransportProvider {
    @Override
    public Transport.Survey survey(Settings settings) {
      return new Transport.Survey(List.of("a fact of " + name), works ? null : "it is broken");
    }

    @Override
    public Transport open(Directory job, Settings settings, Heap heap, Inbox inbox) {
      throw new AssertionError("a survey opens nothing");
    }
  }

  private static Info info(String transport, String working) {
    return new Info(
        Settings.defaults().with("--transport", transport),
        Stream.of("tcp", "verbs", "shm")
            .<TransportProvider>map(name -> new Finding(name, working.contains(name)))
            .toList());
  }

  @Test
  void everyTransportIsShownInOrderOfPreference() {
    assertThat(info("auto", "shm tcp").lines())
        .containsSubsequence(
            "shm: usable",
            "verbs: not usable: it is broken",
            "  a fact of verbs",
            "ucx: not usable: its jar is not on the class path",
            "tcp: usable");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          auto  | shm verbs tcp | true  | shm, since auto  | verbs, since auto prefers it; for a peer without it, tcp
          auto  | shm tcp       | true  | shm, since auto  | tcp, since verbs and ucx are not usable
          auto  | verbs         | true  | verbs, since shm is not usable | verbs, since auto
          auto  | nothing       | false | none, since no   | none, since no
          tcp   | shm tcp       | true  | tcp, since --transport | tcp, since --transport
          shm   | shm tcp       | true  | shm, since --transport | none, since --transport
          verbs | shm tcp       | false | none, since --transport | none, since --transport
          """)
  void theChoiceIsExplained(
      String transport, String working, boolean starts, String within, String between) {
    Info info = info(transport, working);
    assertThat(String.join("\n", info.lines()))
        .contains("within a host: " + within, "between hosts: " + between);
    assertThat(info.jobsCanStart()).isEqualTo(starts);
  }
}
