package io.verbena.dist;

import io.verbena.Communicator;
import io.verbena.Mpi;
import io.verbena.Span;
import io.verbena.launcher.rank.JobVariables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Says which way a message takes between each two ranks, by the kernel's counters, in a guest where
 * nothing else runs. Its arguments are the ranks that are to have no device.
 */
final class Tracer {
  private static final int BYTES = 1 << 20;
  private static final int LARGEST_RDMA_PACKET = 4096;
  private static final Path TCP_BYTES = Path.of("/sys/class/net/lo/statistics/tx_bytes");
  private static final Path RDMA_PACKETS =
      Path.of("/sys/class/infiniband/rxe0/ports/1/hw_counters/sent_pkts");

  private Tracer() {}

  static void main(String[] arguments) {
    if (List.of(arguments).contains(System.getenv(JobVariables.RANK))) {
      System.setProperty("verbena.device", "none");
    }
    Mpi.run(
        world -> {
          for (int from = 0; from < world.size(); from++) {
            for (int to = from + 1; to < world.size(); to++) {
              trace(world, from, to);
            }
          }
        });
  }

  private static void trace(Communicator world, int from, int to) throws Exception {
    long tcpBytes = read(TCP_BYTES);
    long rdmaPackets = read(RDMA_PACKETS);
    world.barrier();
    if (world.rank() == from) {
      world.send(Span.of(new byte[BYTES]), to, 0);
    } else if (world.rank() == to) {
      world.receive(Span.of(new byte[BYTES]), from, 0);
    }
    world.barrier();
    boolean byTcp = read(TCP_BYTES) - tcpBytes >= BYTES;
    boolean byRdma = read(RDMA_PACKETS) - rdmaPackets >= BYTES / LARGEST_RDMA_PACKET;
    if (world.rank() == 0) {
      IO.println(from + "-" + to + " " + (byTcp ? "tcp" : byRdma ? "rdma" : "memory"));
    }
  }

  private static long read(Path counter) throws IOException, InterruptedException {
    // The kernel keeps a device's counters for 10 ms.
    Thread.sleep(50);
    return Files.exists(counter) ? Long.parseLong(Files.readString(counter).strip()) : 0;
  }
}
