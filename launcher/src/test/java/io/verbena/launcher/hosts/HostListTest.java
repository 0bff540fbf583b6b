package io.verbena.launcher.hosts;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.launcher.Fuzzer;
import io.verbena.launcher.hosts.HostList.Entry;
import io.verbena.launcher.hosts.HostList.Style;
import io.verbena.launcher.support.LaunchException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In the tables, a semicolon ends a line of the file. */
class HostListTest {
  private static HostList read(String text) {
    return HostList.ofText(text, Style.OPEN_MPI, "hosts");
  }

  private static String describe(HostList hosts) {
    return hosts.entries().stream().map(HostListTest::describe).collect(joining(" "));
  }

  private static String describe(Entry entry) {
    return entry.host()
        + (entry.host().address() == null ? "" : "~" + entry.host().address())
        + (entry.slots() == Entry.WHOLE_HOST ? "" : "*" + entry.slots())
        + (entry.most() == Entry.NO_LIMIT ? "" : "<" + entry.most());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a;b                                   | a b
          a slots=4 max_slots=8                 | a*4<8
          a cpu=2;b count=3;c max-slots=5       | a*2 b*3 c*5<5
          a slots=2;b slots=0;a slots=1         | a*3 b*0
          u@a;b username=u port=2222            | u@a u@b port=2222
          192.0.2.1 slots=2;2001:db8::1 slots=3 | 192.0.2.1*2 2001:db8::1*3
          u@fe80::1%eth0;::1                    | u@fe80::1%eth0 ::1
          [2001:db8::1]:4;2001:db8:: 2          | 2001:db8::1*4 2001:db8::*2
          a:2;b;a:1                             | a*2 b*1 a*1
          a:2 user=u;b : 2 ifhn=b-ib            | u@a*2 b~b-ib*2
          a 4;b 1                               | a*4 b*1
          a;a;b;b;c                             | a*2 b*2 c*1
          c[1-2] slots=2                        | c1*2 c2*2
          host[001,003-004,006]                 | host001 host003 host004 host006
          b04-[09-10]                           | b04-09 b04-10
          a,b[001,003], c                       | a b001 b003 c
          b2u[05,02]n3                          | b2u05n3 b2u02n3
          rack[0-1]_blade[0-1]                  | rack0_blade0 rack0_blade1 rack1_blade0 rack1_blade1
          n[9-11]:2                             | n9*2 n10*2 n11*2
          """)
  void readsEveryFormHoweverItIsSaved(String lines, String hosts) {
    String clean = lines.replace(";", "\n");
    for (String text :
        List.of(
            clean,
            "\uFEFF" + clean.replace("\n", "\r\n") + "\r\n",
            clean.replace("\n", "\r"),
            "# cluster, as of: now\n\n" + clean.replace("\n", " # x=y\n \t\n\t") + "#end",
            clean.replace(" ", "\t"),
            clean.replace(" ", "\u00a0 "),
            clean.replace("=", " = "))) {
      assertThat(describe(read(text))).as(text).isEqualTo(hosts);
    }
    assertThat(describe(read(clean.toUpperCase(Locale.ROOT)))).isEqualToIgnoringCase(hosts);
  }

  @Test
  void aHostIsTheSameInAnyCaseAndKeepsItsFirstSpelling() {
    assertThat(describe(read("Node\nb\nNODE"))).isEqualTo("Node*2 b*1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          -oProxyCommand=x        | '-oProxyCommand=x' is not a host name
          -l@a                    | '-l' is not a user name
          u@-a                    | '-a' is not a host name
          a user=-F               | '-F' is not a user name
          a ifhn=$(x)             | '$(x)' is not a host name
          [-o:x]                  | '-o:x' is not a host name
          a`x`                    | is not a host name
          a slots=four            | slots is 'four', but must be a number
          a:-1                    | slots is '-1'
          a:99999999999           | from 0 to 1000000
          a slots=9 max_slots=8   | slots is '9', but must be a number from 0 to 8
          a:2 slots=4             | slots is given twice
          a port=0                | from 1 to 65535
          a slot=4                | 'slot' is not one of slots
          a b                     | 'b' is neither a count nor key=value
          ",,"                    | it names no host
          c[1-2                   | not closed
          c[2-1]                  | runs backwards
          c[a-b]                  | 'a-b' in 'c[a-b]' is not a number or a range
          c[1-999999999]          | names more than 100000 hosts
          c[1-999][1-999][1-999]  | names more than 100000 hosts
          """)
  void namesTheFileTheLineAndTheCause(String line, String cause) {
    assertThatThrownBy(() -> read("good\n\n" + line))
        .isInstanceOf(LaunchException.class)
        .hasMessageStartingWith("hosts, line 3: ")
        .hasMessageContaining(cause);
  }

  @Test
  void refusesFilesThatHoldNoList(@TempDir Path folder) throws IOException {
    Map<Path, String> causes =
        Map.of(
            folder.resolve("missing"),
            "there is no host file",
            folder,
            "cannot read the host file",
            Files.writeString(folder.resolve("empty"), "# none\n"),
            "names no host",
            Files.writeString(folder.resolve("wide"), "a 4\n", UTF_16),
            "not UTF-8",
            Files.write(folder.resolve("huge"), new byte[17 << 20]),
            "larger than 16 MiB");
    causes.forEach(
        (file, cause) ->
            assertThatThrownBy(() -> HostList.ofFile(file))
                .hasMessageContainingAll(file.toString(), cause));
  }

  @Test
  void takesAsMuchAsItsLimitsSay() {
    assertThat(read("c[1-100000]").entries()).hasSize(100_000);
    assertThatThrownBy(() -> read("c[1-100000]\nd")).hasMessageContaining("100000 hosts");
    assertThatThrownBy(() -> read("c[1-9]\n".repeat(99_999))).hasMessageContaining("100000 hosts");
  }

  @Test
  void anyTextIsAListOfSafeHostsOrARefusal() {
    Fuzzer.run(
        List.of(
            "a slots=4 max_slots=8\nu@b port=22\n",
            "a:2 user=u\nb:2 ifhn=b-ib\nc 4\n",
            "rack[0-1]_blade[01,03-04],c\n",
            "[2001:db8::1]:4\nfe80::1%eth0 # link\n"),
        List.of("[ ] , - : :: @ = # % \n \t 0 7 999999999 [1-9] -o slots= $ ; \\ \0".split(" ")),
        256 << 20,
        text -> {
          try {
            for (Host host : Mapping.BY_SLOT.place(read(text), 9)) {
              assertThat(host.name()).matches("[\\w:][\\w.:%-]*");
              assertThat(String.valueOf(host.user())).matches("\\w[\\w.@-]*");
            }
            return true;
          } catch (LaunchException e) {
            assertThat(e.getMessage()).matches("\\P{C}{10,400}");
            return false;
          }
        });
  }

  @Test
  void anyCountsOfTasksAreAnAllocationOrARefusal() {
    Fuzzer.run(
        List.of("2(x3),1", "12,1,1,1"),
        List.of("( ) x , 0 1 (x2) 999999999 -".split(" ")),
        32 << 20,
        counts -> {
          try {
            Map<String, String> variables =
                Map.of("SLURM_JOB_NODELIST", "c[1-4]", "SLURM_TASKS_PER_NODE", counts);
            assertThat(Allocation.of(variables).hosts().entries()).hasSize(4);
            return true;
          } catch (LaunchException e) {
            assertThat(e.getMessage()).startsWith("SLURM_TASKS_PER_NODE");
            return false;
          }
        });
  }
}
