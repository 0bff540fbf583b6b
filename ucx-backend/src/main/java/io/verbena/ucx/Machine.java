package io.verbena.ucx;

import io.verbena.linux.ProcFiles;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What Linux says of this host and process, without UCX. Any thread may call. */
final class Machine {

  private static final Path DEVICES = Path.of("/sys/class/infiniband");
  private static final int CAP_IPC_LOCK = 14;

  private Machine() {}

  /** The RDMA ports that are up, as UCX names them: {@code mlx5_0:1}. */
  static List<String> activePorts() throws IOException {
    List<String> active = new ArrayList<>();
    for (Path device : children(DEVICES)) {
      for (Path port : children(device.resolve("ports"))) {
        if (Files.readString(port.resolve("state")).startsWith("4:")) {
          active.add(device.getFileName() + ":" + port.getFileName());
        }
      }
    }
    return active;
  }

  /** Whether that port is Soft-RoCE's: its devices alone name a parent interface. */
  static boolean isSoftRoce(String port) {
    return Files.exists(DEVICES.resolve(port.substring(0, port.lastIndexOf(':')), "parent"));
  }

  /** How many bytes this process may register with a device. */
  static long lockLimit() throws IOException {
    long capabilities = Long.parseUnsignedLong(ProcFiles.field("self/status", "CapEff:"), 16);
    boolean exempt = (capabilities >> CAP_IPC_LOCK & 1) != 0;
    return exempt ? ProcFiles.UNLIMITED : ProcFiles.lockLimit();
  }

  /** How much of that it has registered. */
  static long lockedBytes() throws IOException {
    return ProcFiles.bytes("self/status", "VmPin:");
  }

  private static List<Path> children(Path folder) throws IOException {
    List<Path> children = new ArrayList<>();
    if (Files.isDirectory(folder)) {
      try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
        entries.forEach(children::add);
      }
    }
    children.sort(null);
    return children;
  }
}
