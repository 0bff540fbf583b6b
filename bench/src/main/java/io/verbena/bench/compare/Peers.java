package io.verbena.bench.compare;

import static io.verbena.bench.compare.Commands.words;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds or installs the C libraries, builds the twin on each, and knows how to start it. */
final class Peers {
  private static final String TCP = "--mca pml ob1 --mca btl self,tcp --mca btl_tcp_if_include lo";
  private static final String UCX =
      "--mca pml ucx --mca pml_ucx_tls any --mca pml_ucx_devices any ";
  private static final String CROWDED =
      "--oversubscribe --bind-to none --mca mpi_yield_when_idle 1";

  private final int ranks;
  private final Path sources;
  private final Path target;
  private final Path cache;

  private record Library(String name, Path launcher, Path twin) {
    Contender with(String variant, String flags, boolean oneSided) {
      List<String> command = new ArrayList<>(words(launcher, flags));
      command.add(twin.toString());
      return new Contender(name + variant, command, oneSided);
    }
  }

  Peers(Path checkout, Path cache, int ranks) {
    this.ranks = ranks;
    this.sources = checkout.resolve("bench/twin");
    this.target = checkout.resolve("bench/target/twin");
    this.cache = cache.toAbsolutePath();
  }

  /** MPICH never yields, so it is left out when ranks outnumber cores. */
  List<Contender> prepare(Transport transport) throws IOException, InterruptedException {
    boolean crowded = ranks > Runtime.getRuntime().availableProcessors();
    List<Contender> peers = new ArrayList<>(openMpi(transport, crowded));
    if (!crowded) {
      peers.add(mpich(transport));
    }
    return peers;
  }

  private List<Contender> openMpi(Transport transport, boolean crowded)
      throws IOException, InterruptedException {
    Library four = debian();
    Library five = conda("Open MPI", "ompi5", "openmpi=5 ucx");
    String ucx = " with UCX " + version(words(cache.resolve("ompi5/bin/ucx_info"), "-v"));
    String job = "-n " + ranks + " " + (crowded ? CROWDED : "--bind-to core") + " ";
    String job4 = job + "--mca oob_tcp_if_include lo ";
    return switch (transport) {
      case SHM ->
          List.of(
              four.with("", job4 + "--mca pml ob1 --mca btl self,vader --mca osc ^ucx", true),
              five.with("", job + "--mca pml ob1 --mca btl self,sm --mca osc ^ucx", true),
              five.with(ucx, job + UCX + "--mca btl self,sm -x UCX_TLS=sm,self", true));
      // Open MPI 5 keeps the windows of one host in shared memory, whatever it is told.
      case TCP ->
          List.of(
              four.with("", job4 + TCP + " --mca osc pt2pt", true),
              five.with("", job + TCP, false),
              five.with(
                  ucx,
                  job + UCX + "--mca btl self -x UCX_TLS=tcp,self -x UCX_NET_DEVICES=lo",
                  false));
    };
  }

  private Contender mpich(Transport transport) throws IOException, InterruptedException {
    String job = "-n " + ranks + " -bind-to core -launcher fork -localhost 127.0.0.1 ";
    String route =
        switch (transport) {
          case SHM -> "-genv UCX_TLS sm,self";
          case TCP ->
              "-genv MPIR_CVAR_NOLOCAL 1 -genv MPIR_CVAR_CH4_NETMOD ofi"
                  + " -genv FI_PROVIDER tcp -genv FI_TCP_IFACE lo";
        };
    return conda("MPICH", "mpich", "mpich=5").with("", job + route, true);
  }

  private Library debian() throws IOException, InterruptedException {
    Path compiler = Path.of("/usr/bin/mpicc.openmpi");
    Path launcher = Path.of("/usr/bin/mpirun.openmpi");
    if (!Files.exists(compiler) || !Files.exists(Path.of("/usr/share/doc/libopenmpi-dev"))) {
      install(words("apt-get", "install -y gcc openmpi-bin libopenmpi-dev"));
    }
    return build("Open MPI", compiler, launcher, "debian", List.of());
  }

  private Library conda(String name, String folder, String packages)
      throws IOException, InterruptedException {
    Path home = cache.resolve(folder);
    if (!Files.exists(home.resolve("bin/mpicc"))) {
      List<String> command =
          new ArrayList<>(
              words("micromamba", "create -y --override-channels -c conda-forge " + packages));
      command.addAll(List.of("-p", home.toString()));
      install(command);
    }
    List<String> rpath = List.of("-Xlinker", "-rpath=" + home.resolve("lib"));
    return build(name, home.resolve("bin/mpicc"), home.resolve("bin/mpiexec"), folder, rpath);
  }

  private static void install(List<String> command) throws IOException, InterruptedException {
    System.err.println("installing a peer: " + String.join(" ", command));
    Commands.run(command);
  }

  private Library build(String name, Path compiler, Path launcher, String file, List<String> flags)
      throws IOException, InterruptedException {
    Path twin = Files.createDirectories(target).resolve(file);
    List<String> command =
        new ArrayList<>(words(compiler, "-O3 -march=native -flto -Wall -Wextra"));
    try (Stream<Path> files = Files.list(sources)) {
      files.map(Path::toString).filter(path -> path.endsWith(".c")).forEach(command::add);
    }
    command.addAll(flags);
    command.addAll(List.of("-lm", "-o", twin.toString()));
    Commands.run(command);
    return new Library(name + " " + version(words(launcher, "--version")), launcher, twin);
  }

  private static String version(List<String> command) throws IOException, InterruptedException {
    Matcher version = Pattern.compile("\\d+(\\.\\d+)+").matcher(Commands.run(command));
    if (!version.find()) {
      throw new IOException(String.join(" ", command) + " printed no version");
    }
    return version.group();
  }
}
