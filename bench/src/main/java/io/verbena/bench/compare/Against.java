package io.verbena.bench.compare;

import static java.util.Objects.requireNonNull;

import io.verbena.bench.Row;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The part of a command line that names C libraries to compare with. For one thread. */
public final class Against {
  private static final class Request {
    final String compiler;
    final List<String> flags = new ArrayList<>();
    @Nullable String launcher;
    @Nullable String label;

    Request(String compiler) {
      this.compiler = compiler;
    }
  }

  private final List<Request> requests = new ArrayList<>();

  @Spec private @Nullable CommandSpec command;

  @Option(
      names = "--against",
      paramLabel = "MPICC",
      description =
          "Builds the benchmarks' C twin with that compiler, runs both in turn, and compares them."
              + " It may be repeated; the next three are for the one before them.")
  void addPeer(String compiler) {
    requests.add(new Request(compiler));
  }

  @Option(
      names = "--against-launcher",
      paramLabel = "MPIEXEC",
      description = "Default: the one beside the compiler.")
  void setLauncher(String launcher) {
    latest("--against-launcher").launcher = launcher;
  }

  @Option(
      names = "--against-flags",
      paramLabel = "WORDS",
      description = "Further flags for the launcher, as in '--mca pml ucx'.")
  void addFlags(String words) {
    latest("--against-flags").flags.addAll(words.replaceAll("\\s+", "\n").strip().lines().toList());
  }

  @Option(
      names = "--against-label",
      paramLabel = "TEXT",
      description = "What follows the library's name in tables. Default: those flags.")
  void setLabel(String label) {
    latest("--against-label").label = label;
  }

  private Request latest(String option) {
    if (requests.isEmpty()) {
      throw new ParameterException(
          requireNonNull(command).commandLine(), option + " must follow an --against");
    }
    return requests.getLast();
  }

  public boolean isGiven() {
    return !requests.isEmpty();
  }

  List<Peer> peers(List<Row> rows, Consumer<String> notes) throws InterruptedException {
    if (isGiven()) {
      noteMissingTwins(rows, notes);
    }
    // All are looked for before the first is built.
    requests.forEach(Against::launcher);
    Map<Path, Twin> twins = new HashMap<>();
    List<Peer> peers = new ArrayList<>();
    for (Request request : requests) {
      Twin twin = twins.get(compiler(request));
      if (twin == null) {
        twin = build(compiler(request));
        twins.put(compiler(request), twin);
      }
      peers.add(new Peer(name(request, twin, peers), twin, launcher(request), request.flags));
    }
    return peers;
  }

  private static void noteMissingTwins(List<Row> rows, Consumer<String> notes) {
    List<String> names =
        rows.stream()
            .filter(row -> !Twin.has(row))
            .map(row -> row.benchmark().name())
            .distinct()
            .toList();
    String problem = "there is no C twin of " + String.join(", ", names);
    if (rows.stream().noneMatch(Twin::has)) {
      throw new IllegalArgumentException("--against has nothing to compare: " + problem);
    } else if (!names.isEmpty()) {
      notes.accept(problem);
    }
  }

  private static Twin build(Path compiler) throws InterruptedException {
    try {
      return Twin.build(compiler);
    } catch (IOException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  private static String name(Request request, Twin twin, List<Peer> earlier) {
    String label = request.label != null ? request.label : String.join(" ", request.flags);
    String name = (twin.library() + " " + label).strip();
    boolean taken = earlier.stream().anyMatch(peer -> peer.name().equals(name));
    return taken ? name + " (" + (earlier.size() + 1) + ")" : name;
  }

  private static Path compiler(Request request) {
    return find("--against", request.compiler, "an MPI library's C compiler, such as mpicc");
  }

  /** Beside mpicc.mpich lies mpiexec.mpich. */
  private static Path launcher(Request request) {
    Path compiler = compiler(request);
    if (request.launcher != null) {
      return find("--against-launcher", request.launcher, "a launcher, such as mpiexec");
    }
    String ending = compiler.getFileName().toString().replaceFirst("^[^.-]*", "");
    return firstProgram(
            Stream.of("mpiexec", "mpirun").map(n -> compiler.resolveSibling(n + ending)))
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "there is no mpiexec%s beside %s; name the launcher with --against-launcher"
                        .formatted(ending, compiler)));
  }

  private static Path find(String option, String name, String wanted) {
    boolean isPath = name.contains(File.separator);
    String folders = isPath ? "" : System.getenv().getOrDefault("PATH", "");
    return firstProgram(
            Stream.of(folders.split(File.pathSeparator)).map(each -> Path.of(each).resolve(name)))
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "%s needs %s, but there is no program '%s'%s"
                        .formatted(option, wanted, name, isPath ? "" : " on the PATH")));
  }

  private static Optional<Path> firstProgram(Stream<Path> candidates) {
    return candidates
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .map(Path::toAbsolutePath)
        .findFirst();
  }
}
