package io.verbena.launcher.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.verbena.launcher.support.CacheFolder;
import io.verbena.launcher.support.LaunchException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Compiled source programs. Any thread may call. Which files a program reads is known only after
 * compiling it, so there are two steps:
 *
 * <pre>
 * hash(JDK, options, paths).index   the files that the last compilation read
 * hash(the same, those files)/      the classes, and a summary: main class, source root
 * </pre>
 *
 * Both appear by renaming, and a folder never changes, so jobs may start and run side by side.
 */
public final class SourceCache {
  private static final Duration KEPT_UNUSED = Duration.ofDays(30);
  private static final String SUMMARY = "summary.txt";

  public record Entry(Path classes, String mainClass, Path sourceRoot) {}

  private final Path folder;

  SourceCache(Path folder) {
    this.folder = folder;
  }

  public static SourceCache ofUser(Map<String, String> environment) {
    return new SourceCache(CacheFolder.ofUser(environment, "programs"));
  }

  public Entry compile(Path source, List<Path> classPath, List<String> jvmOptions)
      throws IOException {
    List<String> options = compilerOptions(jvmOptions);
    List<Path> absolutePath = new ArrayList<>();
    for (Path entry : classPath) {
      absolutePath.add(entry.toAbsolutePath());
    }
    String recipe =
        List.of(Runtime.version(), options, source.toAbsolutePath(), absolutePath).toString();
    Path index = folder.resolve(hash(recipe, List.of(), Map.of()) + ".index");
    if (Files.exists(index)) {
      Path classes = folder.resolve(hash(recipe, Files.readAllLines(index), Map.of()));
      if (Files.exists(classes.resolve(SUMMARY))) {
        CacheFolder.markUsed(classes);
        return entry(classes);
      }
    }
    return compileAnew(new SourceCompiler(source, absolutePath, options), recipe, index);
  }

  private Entry compileAnew(SourceCompiler compiler, String recipe, Path index) throws IOException {
    if (!CacheFolder.prepare(folder)) {
      throw LaunchException.program(
          "cannot keep compiled programs in " + folder + "; set XDG_CACHE_HOME to another folder");
    }
    CacheFolder.deleteUnused(folder, KEPT_UNUSED);
    Path draft = folder.resolve(UUID.randomUUID() + ".draft");
    try {
      SourceCompiler.Result result = compiler.compileInto(draft);
      Files.writeString(draft.resolve(SUMMARY), result.mainClass() + "\n" + result.root());
      Path classes = folder.resolve(hash(recipe, result.inputs(), result.sources()));
      // If it is there already, another job has just made the same classes.
      if (!draft.toFile().renameTo(classes.toFile())) {
        CacheFolder.delete(draft.toFile());
      }
      Files.move(Files.write(draft, result.inputs()), index, StandardCopyOption.ATOMIC_MOVE);
      return entry(classes);
    } finally {
      CacheFolder.delete(draft.toFile());
    }
  }

  private static Entry entry(Path classes) throws IOException {
    String[] summary = Files.readString(classes.resolve(SUMMARY)).split("\n", 2);
    return new Entry(classes, summary[0], Path.of(summary[1]));
  }

  private static List<String> compilerOptions(List<String> jvmOptions) {
    List<String> options = new ArrayList<>();
    for (String option : jvmOptions) {
      switch (option.split("=", 2)[0]) {
        case "--enable-preview" ->
            options.addAll(List.of(option, "--source=" + Runtime.version().feature()));
        case "--source", "--module-path", "--add-modules", "--add-exports" -> options.add(option);
        default -> {}
      }
    }
    return options;
  }

  /**
   * Sources count by content; jars and class files by size and time.
   *
   * @param compiled the text that the compiler saw, which an editor may have replaced since
   */
  private static String hash(String recipe, List<String> inputs, Map<String, String> compiled)
      throws IOException {
    List<String> facts = new ArrayList<>(List.of(recipe));
    for (String input : inputs) {
      File file = new File(input);
      String state = compiled.get(input);
      if (state == null) {
        state =
            input.endsWith(".java") && file.isFile()
                ? new String(Files.readAllBytes(file.toPath()), UTF_8)
                : CacheFolder.sizeAndTime(file);
      }
      facts.add(input);
      facts.add(state);
    }
    return CacheFolder.nameFor(facts);
  }
}
