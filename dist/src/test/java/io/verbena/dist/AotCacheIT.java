package io.verbena.dist;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Mpi;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AotCacheIT {
  @TempDir Path folder;

  /** Says whether its JVM was given a cache, and whether it took it. */
  static final class Report {
    public static void main(String[] args) {
      Mpi.run(
          world -> {
            world.barrier();
            String options = ManagementFactory.getRuntimeMXBean().getInputArguments().toString();
            boolean mapped = Files.readString(Path.of("/proc/self/maps")).contains("/verbena/aot/");
            System.out.println(options.contains("AOTCache") + " " + mapped);
          });
    }
  }

  private List<String> run(String options) throws Exception {
    return Launch.run(
            folder, Map.of("VERBENA_AOT_CACHE", "auto"), Launch.job(options, Report.class))
        .lines();
  }

  @Test
  void oneCacheServesEveryJobThatItSuits() throws Exception {
    Files.createDirectory(folder.resolve("cache"));
    assertThat(run("-n 3")).containsOnly("true true");
    assertThat(run("-n 1 -Xmx300m -Dkey=value -ea --transport tcp")).containsOnly("true true");
    assertThat(run("-n 2 -XX:+UseZGC")).containsOnly("false false");
    assertThat(run("-n 2 --aot-cache off")).containsOnly("false false");
    File[] entries = folder.resolve("cache/verbena/aot").toFile().listFiles();
    Arrays.sort(entries);
    assertThat(entries).hasSize(2);
    assertThat(entries[1].getName()).startsWith("launcher-");
    Map<String, String> cached = Map.of("VERBENA_AOT_CACHE", "auto");
    String maps = "grep -F /verbena/aot/ /proc/$VERBENA_JOB_LAUNCHER/maps";
    assertThat(Launch.run(folder, cached, Launch.verbena("run", "-n", "1", "sh", "-c", maps)).out())
        .contains(entries[1].getName());

    Files.delete(entries[0].toPath());
    Files.writeString(entries[0].toPath(), "not a cache");
    assertThat(run("-n 2")).containsOnly("true false");
  }

  @Test
  void aJobRunsWhereNoCacheCanBeKept() throws Exception {
    Files.createFile(folder.resolve("cache"));
    assertThat(run("-n 2")).containsOnly("false false");
  }
}
