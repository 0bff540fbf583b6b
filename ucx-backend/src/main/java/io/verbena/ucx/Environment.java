package io.verbena.ucx;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.List;

/**
 * UCX's variables. They go into the process's own environment, since UCX acts on some of them as
 * its libraries load, before any of its functions can be called.
 */
final class Environment {
  /** These override the user's. */
  private static final List<String> FOR_SAFETY =
      List.of(
          // The JVM handles null pointers by SIGSEGV, and shuts down on SIGHUP.
          "ERROR_SIGNALS=",
          "DEBUG_SIGNO=0",
          // UCX would patch libc's code under the JVM's running threads.
          "MEM_EVENTS=n",
          "MEM_MMAP_HOOK_MODE=none",
          "MEM_MALLOC_HOOKS=n",
          "MEM_MALLOC_RELOC=n",
          "MEM_CUDA_HOOK_MODE=none",
          // Without those hooks, whatever it caches by address could go stale.
          "RCACHE_ENABLE=n",
          "IB_REG_METHODS=direct",
          "KNEM_RCACHE=n",
          "MEMTYPE_CACHE=n",
          // Or else endpoints that report a dead peer cannot use shared memory.
          "MM_ERROR_HANDLING=y");

  private static final List<String> DEFAULTS =
      List.of(
          // No version and no choice of transports reads all that is set here.
          "WARN_UNUSED_ENV_VARS=n",
          "LOG_FILE=stderr",
          "KEEPALIVE_INTERVAL=500ms",
          // Or else a call to a host that is cut off holds up the rank for minutes.
          "TCP_CONN_NB=y",
          // It gets only the interfaces that the user names.
          "TCP_BRIDGE_ENABLE=y",
          "RC_TIMEOUT=250ms",
          // Soft-RoCE takes UCX's 7 to mean for ever.
          "RC_RETRY_COUNT=6",
          // Memory comes registered, so UCX must not copy it to save that cost.
          "IB_MEM_REG_OVERHEAD=200ns",
          "IB_MEM_REG_GROWTH=0",
          // UCX's own rendezvous is not used. While it is on, an endpoint that reports a dead peer
          // shuns every zero-copy transport that cannot revoke a key.
          "RNDV_THRESH=inf",
          "TCP_TX_SEG_SIZE=" + Medium.TCP_SEGMENT,
          "TCP_RX_SEG_SIZE=256k");

  private static final List<String> SHORT_QUEUES =
      List.of(
          "IB_RX_QUEUE_LEN=64",
          "IB_RX_MAX_BATCH=8",
          "IB_RX_BUFS_GROW=80",
          "IB_TX_QUEUE_LEN=128",
          "IB_TX_BUFS_GROW=64",
          "IB_ALLOC=mmap,heap",
          "UD_VERBS_RX_QUEUE_LEN_INIT=64",
          "UD_MLX5_RX_QUEUE_LEN_INIT=64");

  private Environment() {}

  static void prepare() throws IOException {
    set(FOR_SAFETY, true);
    set(DEFAULTS, false);
    if (Machine.lockLimit() < LockedMemory.ROOMY) {
      set(SHORT_QUEUES, false);
    }
  }

  private static void set(List<String> assignments, boolean overrides) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      for (String assignment : assignments) {
        String[] sides = assignment.split("=", 2);
        long name = arena.allocateFrom("UCX_" + sides[0]).address();
        long value = arena.allocateFrom(sides[1]).address();
        if ((int) Native.call(Native.libc("setenv"), name, value, overrides ? 1 : 0, 0) != 0) {
          throw new IOException("there is no memory to set UCX_" + assignment);
        }
      }
    }
  }
}
