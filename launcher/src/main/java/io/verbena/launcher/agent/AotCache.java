package io.verbena.launcher.agent;

import io.verbena.launcher.job.Job;
import io.verbena.launcher.job.Referee;
import io.verbena.launcher.program.ClassPath;
import io.verbena.launcher.support.CacheFolder;
import io.verbena.launcher.support.Quietly;
import io.verbena.linux.Linux;
import io.verbena.linux.ProcFiles;
import io.verbena.spi.Setting;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * The JDK's ahead-of-time cache of the classes that every rank needs. Ranks map it, so they start
 * sooner and share what each would otherwise build for itself. It is recorded on first use, for one
 * JDK, one processor and one build of Verbena. So is a second one, for the launcher.
 */
final class AotCache {
  private static final String REHEARSAL = "io.verbena.core.Rehearsal";
  private static final String LAUNCHER = "io.verbena.launcher.Main";

  /** Where {@code bin/verbena} looks for the launcher's own cache. */
  private static final String LAUNCHER_CACHE = "io.verbena.launcherCache";

  private static final String NOWHERE = "/dev/null";
  private static final Duration KEPT_UNUSED = Duration.ofDays(2);

  /**
   * A JVM that finds the cache unfit starts slower than with none, so other options rule it out.
   */
  private static final String HARMLESS_OPTION =
      "-D(?!java\\.system\\.class\\.loader).*|-[ed]a.*|-Xss.*|-Xm[nsx](\\d{1,4}[mM]|[12]?\\d[gG])";

  /** Larger heaps have another layout of references. */
  private static final long LARGEST_HEAP = 30L << 30;

  private interface Rehearsal {
    RankCommand command(List<String> recording, List<Path> library, Path folder);
  }

  private AotCache() {}

  /**
   * The options that make ranks use the cache, or none if it does not suit them.
   *
   * @param environment the ranks'
   */
  static List<String> options(HostPlan plan, RankCommand command, Map<String, String> environment)
      throws IOException, InterruptedException {
    if (!suits(plan, command, environment)) {
      return List.of();
    }
    Path folder = CacheFolder.ofUser(System.getenv(), "aot");
    Path cache = folder.resolve(CacheFolder.nameFor(facts(plan.library())));
    String own = System.getProperty(LAUNCHER_CACHE);
    Thread beside =
        Quietly.start(
            "rehearsal",
            () -> {
              if (own != null) {
                keep(Path.of(own), plan.library(), AotCache::rehearseLauncher);
              }
            });
    keep(cache, plan.library(), AotCache::rehearseRank);
    beside.join();
    if (cache.toFile().length() == 0) {
      return List.of();
    }
    return List.of(
        "-XX:AOTCache=" + cache,
        "-Xlog:aot*=off,cds*=off",
        // At another address every page of it would be rewritten, and so no longer shared.
        "-XX:+UnlockDiagnosticVMOptions",
        "-XX:ArchiveRelocationMode=0",
        // The cache holds no profiles.
        "-XX:-AOTReplayTraining",
        // Start-up runs these just often enough to compile them, to no later use. Never put
        // off what programs call: a loop that is compiled before its callees does not inline them.
        "-XX:CompileCommand=CompileThresholdScaling,jdk.internal.classfile.*::*,20.0",
        "-XX:CompileCommand=CompileThresholdScaling,jdk.internal.constant.*::*,20.0");
  }

  private static boolean suits(HostPlan plan, RankCommand command, Map<String, String> environment)
      throws IOException {
    boolean suits =
        Linux.isAvailable()
            && plan.settings().get(Setting.AOT_CACHE).equals("auto")
            && !plan.library().isEmpty()
            && command.java().isEmpty()
            && !command.main().startsWith("--module=");
    for (String option : command.options()) {
      suits &= option.matches(HARMLESS_OPTION);
    }
    for (String variable : RankOptions.OPTION_VARIABLES) {
      suits &= environment.getOrDefault(variable, "").isBlank();
    }
    double share = RankOptions.HEAP_PERCENT / 100 / plan.ranks().size();
    return suits && share * ProcFiles.bytes("meminfo", "MemTotal:") < LARGEST_HEAP;
  }

  private static List<String> facts(List<Path> library) throws IOException {
    List<String> facts = new ArrayList<>();
    // The cache holds machine code, and hosts of different kinds may share a home folder.
    boolean isArm = System.getProperty("os.arch").equals("aarch64");
    facts.add(ProcFiles.field("cpuinfo", isArm ? "Features" : "flags"));
    List<Path> files = new ArrayList<>(library);
    files.add(Path.of(System.getProperty("java.home"), "lib", "modules"));
    for (Path file : files) {
      facts.add(file + " " + CacheFolder.sizeAndTime(file.toFile()));
    }
    return facts;
  }

  /** If it fails, an empty file stays in the cache's place, so that later jobs do not try again. */
  private static void keep(Path cache, List<Path> library, Rehearsal rehearsal)
      throws IOException, InterruptedException {
    CacheFolder.markUsed(cache);
    Path folder = cache.toAbsolutePath().resolveSibling("");
    if (Files.exists(cache) || !CacheFolder.prepare(folder)) {
      return;
    }
    Path draft = Files.createDirectory(folder.resolve(UUID.randomUUID() + ".draft"));
    Path output = draft.resolve("cache");
    try {
      List<String> recording =
          List.of(
              "-XX:AOTCacheOutput=" + output.getFileName(),
              // The rehearsal's profile says nothing of the program's.
              "-XX:+UnlockDiagnosticVMOptions",
              "-XX:-AOTRecordTraining");
      int exitCode = Job.runUnseen(rehearsal.command(recording, library, draft));
      if (exitCode != 0 || !Files.exists(output)) {
        Files.write(output, new byte[0]);
      }
      // A signal is no reason to give up for good.
      if (exitCode < Referee.SIGNALLED) {
        Files.move(output, cache, StandardCopyOption.ATOMIC_MOVE);
      }
    } finally {
      CacheFolder.delete(draft.toFile());
    }
    CacheFolder.deleteUnused(folder, KEPT_UNUSED);
  }

  private static RankCommand rehearseRank(List<String> recording, List<Path> library, Path folder) {
    return new RankCommand(List.of(), false, "", recording, library, REHEARSAL, Map.of(), folder);
  }

  /** A JVM like this one runs a job. */
  private static RankCommand rehearseLauncher(
      List<String> recording, List<Path> library, Path folder) {
    List<String> words = new ArrayList<>(List.of(RankCommand.ownJava().toString()));
    words.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    words.addAll(recording);
    // It looks for its caches as any launcher does, but in a place where it can make none.
    words.add("-D" + LAUNCHER_CACHE + "=" + NOWHERE + "/launcher");
    words.addAll(List.of("-cp", System.getProperty("java.class.path"), LAUNCHER));
    words.addAll(List.of("run", "-n", "1", "--host=localhost"));
    words.addAll(List.of("-cp", ClassPath.format(library), REHEARSAL));
    Map<String, String> variables = Map.of("XDG_CACHE_HOME", NOWHERE);
    return new RankCommand(words, false, "", List.of(), List.of(), "", variables, folder);
  }
}
