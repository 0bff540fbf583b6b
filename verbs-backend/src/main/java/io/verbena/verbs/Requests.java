package io.verbena.verbs;

import io.verbena.spi.Memory;

/**
 * Writes send requests. Each lies just before its one scatter entry.
 *
 * <pre>
 * id: | kind (2) | peer (30) | a count or an index (32) |
 * </pre>
 */
final class Requests {
  static final int BYTES = Abi.SEND_BYTES + Abi.SGE_BYTES;

  static final int SENT = 0;
  static final int RECEIVED = 1;
  static final int DATAGRAM_SENT = 2;
  static final int DATAGRAM_RECEIVED = 3;

  private Requests() {}

  static long id(int kind, int peer, int count) {
    return (long) kind << 62 | (long) peer << 32 | Integer.toUnsignedLong(count);
  }

  static int kindOf(long id) {
    return (int) (id >>> 62);
  }

  static int peerOf(long id) {
    return (int) (id << 2 >>> 34);
  }

  static int countOf(long id) {
    return (int) id;
  }

  /** Writes what never changes. Every message carries its sender's rank as immediate data. */
  static void prepare(long request, int rank) {
    Memory.putLong(request + Abi.SEND_SGE, request + Abi.SEND_BYTES);
    Memory.putInt(request + Abi.SEND_SGE_COUNT, 1);
    Memory.putInt(request + Abi.SEND_IMMEDIATE, rank);
  }

  static void describe(long request, long id, int opcode, int flags) {
    Memory.putLong(request + Abi.SEND_ID, id);
    Memory.putLong(request + Abi.SEND_OPCODE, pair(opcode, flags));
  }

  static void setLocal(long request, long address, int bytes, int key) {
    Memory.putLong(request + Abi.SEND_BYTES + Abi.SGE_ADDRESS, address);
    Memory.putLong(request + Abi.SEND_BYTES + Abi.SGE_LENGTH, pair(bytes, key));
  }

  static void setRemote(long request, long address, int key) {
    Memory.putLong(request + Abi.SEND_REMOTE, address);
    Memory.putInt(request + Abi.SEND_REMOTE_KEY, key);
  }

  static void setAtomic(long request, long address, int key, long operand, long swap) {
    Memory.putLong(request + Abi.SEND_REMOTE, address);
    Memory.putLong(request + Abi.SEND_ATOMIC_OPERAND, operand);
    Memory.putLong(request + Abi.SEND_ATOMIC_SWAP, swap);
    Memory.putInt(request + Abi.SEND_ATOMIC_KEY, key);
  }

  /** Two neighbouring fields in one store. */
  private static long pair(int first, int second) {
    return (long) second << 32 | Integer.toUnsignedLong(first);
  }
}
