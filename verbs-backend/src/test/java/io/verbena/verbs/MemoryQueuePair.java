package io.verbena.verbs;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.verbena.spi.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A queue pair of a {@link MemoryDevice}. Its fabric's lock guards it. */
final class MemoryQueuePair {
  private static final int NOT_CONNECTED = -1;
  private static final int WAITS = -1;

  /** A write of at most so many bytes may land a few at a time, in any order. */
  private static final int SCATTERED_BYTES = 1024;

  private static final int SLOT = Requests.BYTES + 256;

  final int number;

  /** Null if it is reliable. */
  final MemoryDevice.ReceiveQueue datagrams;

  // Counts of requests. Slots are free only once a completion has been polled.
  long posted;
  long finished;
  long retired;

  private final Fabric fabric;
  private final MemoryDevice device;
  private final int depth;
  private final int inlineBytes;
  private final int datagramKey;

  /** Copies of the requests that have not finished, with their inline data. */
  private final ArrayDeque<Long> queue = new ArrayDeque<>();

  private final List<Integer> unwritten = new ArrayList<>();
  private MemorySegment slots;
  private int remote = NOT_CONNECTED;
  private int firstSent;
  private int firstReceived;
  private boolean isBroken;

  MemoryQueuePair(
      Fabric fabric,
      MemoryDevice device,
      int number,
      int depth,
      int inlineBytes,
      MemoryDevice.ReceiveQueue datagrams,
      int datagramKey) {
    this.fabric = fabric;
    this.device = device;
    this.number = number;
    this.depth = depth;
    this.inlineBytes = inlineBytes;
    this.datagrams = datagrams;
    this.datagramKey = datagramKey;
  }

  void connect(int remote, int firstSent, int firstReceived) {
    this.remote = remote;
    this.firstSent = firstSent;
    this.firstReceived = firstReceived;
  }

  int post(long request) {
    for (; request != 0; request = Memory.getLong(request + Abi.SEND_NEXT)) {
      if (posted++ - retired == depth) {
        throw new AssertionError("a send queue has overflowed");
      }
      if (fabric.random != null || !queue.isEmpty() || !tryFinish(request)) {
        keep(request);
      }
    }
    return 0;
  }

  private void keep(long request) {
    if (slots == null) {
      slots = Arena.ofAuto().allocate((long) depth * SLOT, Long.BYTES);
    }
    long copy = slots.address() + posted % depth * SLOT;
    long entry = copy + Abi.SEND_BYTES;
    Memory.copy(request, copy, Abi.SEND_BYTES);
    Memory.copy(Memory.getLong(request + Abi.SEND_SGE), entry, Abi.SGE_BYTES);
    Memory.putLong(copy + Abi.SEND_SGE, entry);
    if ((Memory.getInt(request + Abi.SEND_FLAGS) & Abi.INLINE) != 0) {
      int bytes = Math.min(Memory.getInt(entry + Abi.SGE_LENGTH), inlineBytes);
      Memory.copy(Memory.getLong(entry + Abi.SGE_ADDRESS), copy + Requests.BYTES, bytes);
      Memory.putLong(entry + Abi.SGE_ADDRESS, copy + Requests.BYTES);
    }
    queue.add(copy);
  }

  /** Works on the oldest request, and tells whether it finished. */
  boolean advance() {
    return !queue.isEmpty() && tryFinish(queue.element()) && queue.poll() != null;
  }

  void drain() {
    while (advance()) {}
  }

  void drainPeer() {
    if (remote != NOT_CONNECTED && fabric.queuePairs.get(remote) != null) {
      fabric.queuePairs.get(remote).drain();
    }
  }

  private boolean tryFinish(long request) {
    int opcode = Memory.getInt(request + Abi.SEND_OPCODE);
    int flags = Memory.getInt(request + Abi.SEND_FLAGS);
    long entry = Memory.getLong(request + Abi.SEND_SGE);
    int bytes = Memory.getInt(entry + Abi.SGE_LENGTH);
    int status = isBroken ? Abi.FLUSHED : execute(request, opcode, flags, entry, bytes);
    if (status == WAITS) {
      return false;
    }
    finished++;
    isBroken = status != Abi.SUCCESS;
    MemoryDevice.Counts counts = device.counts;
    counts.requests[opcode]++;
    counts.bytes[opcode] += bytes;
    counts.inline += (flags & Abi.INLINE) != 0 ? 1 : 0;
    if (isBroken || (flags & Abi.SIGNALLED) != 0) {
      counts.signalled++;
      device.complete(Memory.getLong(request + Abi.SEND_ID), status, number, 0, 0, this);
    }
    return true;
  }

  private int execute(long request, int opcode, int flags, long entry, int bytes) {
    long local = Memory.getLong(entry + Abi.SGE_ADDRESS);
    boolean isInline = (flags & Abi.INLINE) != 0;
    if (bytes > (isInline ? inlineBytes : fabric.messageBytes)) {
      return Abi.LOCAL_LENGTH_ERROR;
    }
    int localAccess = opcode >= Abi.READ ? Abi.LOCAL_WRITE : 0;
    if (!isInline
        && !device.allows(Memory.getInt(entry + Abi.SGE_KEY), local, bytes, localAccess)) {
      return Abi.LOCAL_PROTECTION_ERROR;
    }
    if (datagrams != null) {
      return sendDatagram(request, local, bytes);
    }
    MemoryQueuePair peer = fabric.queuePairs.get(remote);
    if (peer == null || !peer.listensTo(this)) {
      return Abi.RETRIES_EXCEEDED;
    }
    return switch (opcode) {
      case Abi.WRITE -> peer.takeWrite(request, local, bytes);
      case Abi.SEND_WITH_IMMEDIATE -> peer.takeSend(request, local, bytes);
      case Abi.READ -> peer.serveRead(request, local, bytes);
      case Abi.FETCH_AND_ADD, Abi.COMPARE_AND_SWAP -> peer.serveAtomic(request, opcode, local);
      default -> Abi.REMOTE_INVALID_REQUEST;
    };
  }

  private boolean listensTo(MemoryQueuePair sender) {
    return remote == sender.number
        && firstReceived == sender.firstSent
        && !isBroken
        && !fabric.isCut;
  }

  private int sendDatagram(long request, long local, int bytes) {
    MemoryQueuePair peer = fabric.queuePairs.get(Memory.getInt(request + Abi.SEND_UD_QPN));
    boolean isLost = fabric.random != null && fabric.random.nextDouble() < fabric.datagramLoss;
    if (peer != null && !isLost && peer.datagramKey == Memory.getInt(request + Abi.SEND_UD_QKEY)) {
      peer.datagrams.receive(local, bytes, Abi.GRH_BYTES, 0, peer.number);
    }
    return Abi.SUCCESS;
  }

  private int takeSend(long request, long from, int bytes) {
    int immediate = Memory.getInt(request + Abi.SEND_IMMEDIATE);
    return device.shared.receive(from, bytes, 0, immediate, number) ? Abi.SUCCESS : WAITS;
  }

  private int takeWrite(long request, long from, int bytes) {
    long to = Memory.getLong(request + Abi.SEND_REMOTE);
    int key = Memory.getInt(request + Abi.SEND_REMOTE_KEY);
    if (!device.allows(~key, to, bytes, Abi.REMOTE_WRITE)) {
      return deny();
    }
    if (!unwritten.isEmpty() || (fabric.random != null && bytes <= SCATTERED_BYTES)) {
      return scatter(from, to, bytes);
    }
    Memory.copy(from, to, bytes);
    return Abi.SUCCESS;
  }

  /** Each byte lands once. Often the last few are alone in missing. */
  private int scatter(long from, long to, int bytes) {
    if (unwritten.isEmpty()) {
      for (int offset = 0; offset < bytes; offset++) {
        unwritten.add(offset);
      }
      Collections.shuffle(unwritten, fabric.random);
    }
    int keep = fabric.random == null ? 0 : fabric.random.nextInt(1 + unwritten.size() / 4);
    while (unwritten.size() > keep) {
      int offset = unwritten.removeLast();
      Memory.ALL.set(JAVA_BYTE, to + offset, Memory.ALL.get(JAVA_BYTE, from + offset));
    }
    return keep == 0 ? Abi.SUCCESS : WAITS;
  }

  private int serveRead(long request, long to, int bytes) {
    long from = Memory.getLong(request + Abi.SEND_REMOTE);
    int key = Memory.getInt(request + Abi.SEND_REMOTE_KEY);
    if (!device.allows(~key, from, bytes, Abi.REMOTE_READ)) {
      return deny();
    }
    Memory.copy(from, to, bytes);
    return Abi.SUCCESS;
  }

  private int serveAtomic(long request, int opcode, long reply) {
    long word = Memory.getLong(request + Abi.SEND_REMOTE);
    int key = Memory.getInt(request + Abi.SEND_ATOMIC_KEY);
    if (!fabric.hasAtomics || word % Long.BYTES != 0) {
      return Abi.REMOTE_INVALID_REQUEST;
    }
    if (!device.allows(~key, word, Long.BYTES, Abi.REMOTE_ATOMIC)) {
      return deny();
    }
    long previous = Memory.getLong(word);
    long operand = Memory.getLong(request + Abi.SEND_ATOMIC_OPERAND);
    if (opcode == Abi.FETCH_AND_ADD) {
      Memory.putLong(word, previous + operand);
    } else if (previous == operand) {
      Memory.putLong(word, Memory.getLong(request + Abi.SEND_ATOMIC_SWAP));
    }
    Memory.putLong(reply, fabric.reversesReplies ? Long.reverseBytes(previous) : previous);
    return Abi.SUCCESS;
  }

  private int deny() {
    isBroken = true;
    device.raise(Abi.QP_ACCESS_ERROR, number);
    return Abi.REMOTE_ACCESS_ERROR;
  }
}
