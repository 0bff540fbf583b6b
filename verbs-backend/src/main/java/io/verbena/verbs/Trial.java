package io.verbena.verbs;

import io.verbena.spi.Memory;
import java.io.IOException;
import java.util.concurrent.locks.LockSupport;

/**
 * Connects a new device to itself and uses the connection, so that a device that cannot work shows
 * it while there is still another transport to choose.
 */
final class Trial {
  /** How the device's atomics turned out. Some adapters reply in big-endian order. */
  enum Atomics {
    NONE,
    PLAIN_REPLIES,
    REVERSED_REPLIES
  }

  private static final long PATTERN = 0x0102030405060708L;
  private static final long PAUSE_NANOS = 50_000;

  /** Counted in pauses, so that a process that was stopped meanwhile does not blame the device. */
  private static final int PATIENCE = 100_000;

  private Trial() {}

  /** Works on the first word of the page. No other request of the device may be under way. */
  static Atomics run(Device device, Choice choice, Slabs slabs, Slabs.Slab page, Buffer reply)
      throws IOException {
    boolean hasAtomics = choice.port().limits().hasAtomics();
    long word = page.address();
    Memory.putLong(word, PATTERN);
    long request = slabs.allocateUnregistered(Requests.BYTES + Abi.WC_BYTES);
    Requests.prepare(request, 0);
    Requests.describe(request, 0, hasAtomics ? Abi.FETCH_AND_ADD : Abi.READ, Abi.SIGNALLED);
    Requests.setLocal(request, reply.address, Long.BYTES, reply.localKey);
    if (hasAtomics) {
      Requests.setAtomic(request, word, page.region().remoteKey(), 1, 0);
    } else {
      Requests.setRemote(request, word, page.region().remoteKey());
    }
    Device.QueuePair loop = device.createReliable(SendQueue.DEPTH, Chain.MOST_INLINE_BYTES);
    device.connect(loop, 0, choice.route(), loop.number(), 0);
    int error = device.postSend(loop.handle(), request);
    if (error != 0) {
      throw new IOException(Causes.ofCall("ibv_post_send", error));
    }
    await(device, choice, request + Requests.BYTES);
    device.destroy(loop);
    return Memory.getLong(word) == PATTERN + 1
        ? judge(Memory.getLong(reply.address))
        : Atomics.NONE;
  }

  private static Atomics judge(long reply) {
    if (reply == PATTERN) {
      return Atomics.PLAIN_REPLIES;
    }
    return reply == Long.reverseBytes(PATTERN) ? Atomics.REVERSED_REPLIES : Atomics.NONE;
  }

  private static void await(Device device, Choice choice, long completion) throws IOException {
    int found;
    for (int left = PATIENCE; (found = device.poll(completion, 1)) == 0 && left > 0; left--) {
      // A set interrupt would end every pause at once.
      boolean interrupted = Thread.interrupted();
      LockSupport.parkNanos(PAUSE_NANOS);
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
    if (found <= 0 || Memory.getInt(completion + Abi.WC_STATUS) != Abi.SUCCESS) {
      throw new IOException(
          "it cannot reach itself by "
              + choice.gid().describe()
              + (found > 0
                  ? " (completion status " + Memory.getInt(completion + Abi.WC_STATUS) + ")"
                  : "")
              + ": check the interface, or choose another with --gid-index");
    }
  }
}
