package io.verbena.verbs;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.verbena.spi.Memory;
import java.io.IOException;
import java.lang.foreign.MemorySegment;

/** A rank's one unreliable queue pair, through which others call it. */
final class Datagrams {
  static final int SENDS = 32;
  static final int RECEIVES = 128;
  private static final int BUFFER_BYTES = 128;

  private final Device device;
  private final Device.QueuePair queuePair;
  private final Receives receives;
  private final Slabs.Slab outgoing;
  private final long request;

  // They complete in order, so the buffers are used in turn.
  private int sent;
  private int completed;

  Datagrams(Device device, Slabs slabs, int key) throws IOException {
    this.device = device;
    queuePair = device.createDatagram(SENDS, RECEIVES, key);
    long handle = queuePair.handle();
    receives =
        new Receives(
            Requests.DATAGRAM_RECEIVED,
            BUFFER_BYTES,
            RECEIVES,
            first -> device.postReceive(handle, first));
    receives.add(slabs.allocate(receives.slabBytesFor(RECEIVES), Abi.LOCAL_WRITE), RECEIVES);
    replenish();
    outgoing = slabs.allocate(SENDS * BUFFER_BYTES, Abi.LOCAL_WRITE);
    request = slabs.allocateUnregistered(Requests.BYTES);
    Requests.prepare(request, 0);
  }

  int number() {
    return queuePair.number();
  }

  boolean hasRoom() {
    return sent - completed < SENDS;
  }

  /**
   * @param route what the device resolved the address's route to
   */
  void send(byte[] datagram, Address to, long route) throws IOException {
    long buffer = outgoing.address() + Math.floorMod(sent, SENDS) * (long) BUFFER_BYTES;
    MemorySegment.copy(datagram, 0, Memory.ALL, JAVA_BYTE, buffer, datagram.length);
    Requests.describe(request, Requests.id(Requests.DATAGRAM_SENT, 0, 0), Abi.SEND, Abi.SIGNALLED);
    Requests.setLocal(request, buffer, datagram.length, outgoing.region().localKey());
    Memory.putLong(request + Abi.SEND_UD_ROUTE, route);
    Memory.putInt(request + Abi.SEND_UD_QPN, to.datagramNumber());
    Memory.putInt(request + Abi.SEND_UD_QKEY, to.datagramKey());
    int error = device.postSend(queuePair.handle(), request);
    if (error != 0) {
      throw new IOException(Causes.ofCall("ibv_post_send", error));
    }
    sent++;
  }

  void onSent() {
    completed++;
  }

  /** The datagram of a completion, whose length includes room for a routing header. */
  byte[] take(long id, int length) throws IOException {
    Buffer buffer = receives.filledBy(id);
    byte[] datagram =
        Memory.ALL
            .asSlice(buffer.address + Abi.GRH_BYTES, Math.max(length - Abi.GRH_BYTES, 0))
            .toArray(JAVA_BYTE);
    receives.giveBack(buffer);
    replenish();
    return datagram;
  }

  private void replenish() throws IOException {
    int error = receives.replenish();
    if (error != 0) {
      throw new IOException(Causes.ofCall("ibv_post_recv", error));
    }
  }
}
