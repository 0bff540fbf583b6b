package io.verbena.bench.compare;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A C library, and how it is told to run as Verbena has. Where it can, it is told by variables,
 * which the user's flags override. One that is neither Open MPI nor MPICH is told nothing.
 */
record Library(String product, String version) {
  private static final Pattern SIGNATURE =
      Pattern.compile("twin-library (.+?)(?: Version| v|)[\\s:]*(\\d+(\\.\\d+)+)");

  /** From what the twin quotes of {@code MPI_Get_library_version}. */
  static Library of(String description) {
    Matcher signature = SIGNATURE.matcher(description);
    return signature.find()
        ? new Library(signature.group(1), signature.group(2))
        : new Library("MPI", "of unknown version");
  }

  private boolean isOpenMpi() {
    return product.equals("Open MPI");
  }

  private boolean isMpich() {
    return product.equals("MPICH");
  }

  private boolean isBeforeFive() {
    return version.matches("[0-4]\\..*");
  }

  /** What a reader of its figures should know, as the end of a sentence; or nothing. */
  String caveat(Conditions job) {
    if (isMpich() && job.isCrowded()) {
      return "never yields its core, so with more ranks than cores it is no measure.";
    }
    return isOpenMpi() || isMpich() ? "" : "chose its own transport and binding.";
  }

  /** Open MPI 5 keeps the windows of one host in shared memory, whatever it is told. */
  boolean hasWindows(Conditions job) {
    return !(isOpenMpi() && !isBeforeFive() && job.isOneHost() && job.transport().equals("tcp"));
  }

  /** For its own launcher: each is an option, perhaps with a value. */
  List<List<String>> flags(Conditions job, boolean bound) {
    List<List<String>> flags = new ArrayList<>();
    if (isOpenMpi()) {
      flags.add(List.of("--oversubscribe"));
      flags.add(List.of("--bind-to", bound ? "core:overload-allowed" : "none"));
      if (!job.isOneHost()) {
        flags.add(List.of("--host", job.slots()));
      }
    } else if (isMpich()) {
      flags.add(List.of("-bind-to", bound ? "core" : "none"));
      if (job.isOneHost()) {
        flags.addAll(List.of(List.of("-launcher", "fork"), List.of("-localhost", "127.0.0.1")));
      } else {
        flags.add(List.of("-hosts", job.slots()));
      }
    }
    return flags;
  }

  Map<String, String> variables(Conditions job) {
    Map<String, String> variables = new HashMap<>();
    if (isOpenMpi()) {
      components(job).forEach((name, value) -> variables.put("OMPI_MCA_" + name, value));
      variables.put("OMPI_ALLOW_RUN_AS_ROOT", "1");
      variables.put("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1");
      variables.putAll(forNetworkLibraries(job));
    } else if (isMpich()) {
      if (List.of("tcp", "ucx", "verbs").contains(job.transport())) {
        variables.put("MPIR_CVAR_NOLOCAL", "1");
      }
      // Version 5 is built with both network modules, and is faster over TCP with this one.
      if (job.transport().equals("tcp") && !isBeforeFive()) {
        variables.put("MPIR_CVAR_CH4_NETMOD", "ofi");
      }
      variables.putAll(forNetworkLibraries(job));
    }
    return variables;
  }

  private Map<String, String> components(Conditions job) {
    // Without these, a user's "--mca pml ucx" is refused on anything but an adapter.
    Map<String, String> chosen =
        new HashMap<>(Map.of("pml_ucx_tls", "any", "pml_ucx_devices", "any"));
    String shared = isBeforeFive() ? "self,vader" : "self,sm";
    String windowsOverTcp = isBeforeFive() ? "pt2pt" : "^ucx";
    switch (job.transport()) {
      case "shm" -> chosen.putAll(Map.of("pml", "ob1", "btl", shared, "osc", "^ucx"));
      case "tcp" -> chosen.putAll(Map.of("pml", "ob1", "btl", "self,tcp", "osc", windowsOverTcp));
      case "ucx", "verbs" -> chosen.putAll(Map.of("pml", "ucx", "osc", "ucx"));
      default -> {}
    }
    if (job.isOneHost()) {
      chosen.putAll(Map.of("btl_tcp_if_include", "lo", "oob_tcp_if_include", "lo"));
    }
    if (job.isCrowded()) {
      chosen.put("mpi_yield_when_idle", "1");
    }
    return chosen;
  }

  /** For UCX and libfabric, on which either may be built. */
  private static Map<String, String> forNetworkLibraries(Conditions job) {
    Map<String, String> variables = new HashMap<>();
    switch (job.transport()) {
      case "shm" -> variables.put("UCX_TLS", "sm,self");
      case "verbs" -> variables.put("UCX_TLS", "ib,self");
      case "tcp" -> {
        variables.putAll(Map.of("UCX_TLS", "tcp,self", "FI_PROVIDER", "tcp"));
        if (job.isOneHost()) {
          variables.putAll(Map.of("UCX_NET_DEVICES", "lo", "FI_TCP_IFACE", "lo"));
        }
      }
      default -> {}
    }
    return variables;
  }

  @Override
  public String toString() {
    return product + " " + version;
  }
}
