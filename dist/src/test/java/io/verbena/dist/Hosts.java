package io.verbena.dist;

import static io.verbena.dist.Launch.concat;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Hosts of {@code tools/with-hosts} that share no files with the launcher, for several jobs. */
final class Hosts implements AutoCloseable {
  private static final String RIG = Launch.ROOT.resolve("tools/with-hosts").toString();

  private final Path folder;
  private final Launch rig;

  Hosts(Path folder, int count) throws Exception {
    this.folder = folder;
    rig = new Launch(folder, List.of(RIG, "--private", "" + count, "sh", "-c", "echo up; cat"));
    rig.awaitLines(1);
  }

  List<String> beside(List<String> command) {
    return concat(List.of(RIG, "--join", Long.toString(rig.process.pid())), command);
  }

  Launch start(List<String> command) throws IOException {
    return new Launch(folder, Map.of("LC_ALL", "C.UTF-8"), beside(command));
  }

  Launch.Result run(List<String> command) throws Exception {
    try (Launch launch = start(command)) {
      return launch.finish();
    }
  }

  /** Runs a script where the launcher runs. */
  List<String> shell(String script) throws Exception {
    return run(List.of("sh", "-ec", script)).lines();
  }

  List<String> on(String host, String script) throws Exception {
    return run(List.of("on-host", host, "sh", "-ec", script)).lines();
  }

  /** Left alone, what a job leaves would stay far longer than this waits. */
  void assertNothingIsLeft() throws Exception {
    String list = "pgrep --list-full --exact --runstates D,R,S,T 'java|ssh|sleep' || true";
    for (int turn = 0; turn < 50 && !shell(list).isEmpty(); turn++) {
      Thread.sleep(200);
    }
    assertThat(shell(list)).isEmpty();
  }

  @Override
  public void close() {
    rig.close();
  }
}
