package io.verbena.verbs;

import io.verbena.spi.Memory;
import java.io.IOException;

/** Takes the device's completions and events, and hands each to what it concerns. */
final class Completions {
  private static final int BATCH = 16;

  private final Adapter adapter;
  private final Device device;
  private final Links links;
  private final Switchboard switchboard;
  private final long batch;

  Completions(Adapter adapter, Links links, Switchboard switchboard) {
    this.adapter = adapter;
    this.links = links;
    this.switchboard = switchboard;
    device = adapter.device;
    batch = adapter.slabs.allocateUnregistered(BATCH * Abi.WC_BYTES);
  }

  /** Gives zero if nothing moved. */
  int reap() {
    int found = device.poll(batch, BATCH);
    if (found == 0) {
      return adapter.chain.forgetAbandoned() ? 1 : 0;
    }
    return dispatch(found);
  }

  private int dispatch(int found) {
    if (found < 0) {
      links.failAll("the completion queue has failed");
      return 0;
    }
    for (int i = 0; i < found; i++) {
      long completion = batch + (long) i * Abi.WC_BYTES;
      long id = Memory.getLong(completion + Abi.WC_ID);
      if (Memory.getInt(completion + Abi.WC_STATUS) != Abi.SUCCESS) {
        onError(completion, id);
        continue;
      }
      switch (Requests.kindOf(id)) {
        case Requests.SENT -> onSent(id);
        case Requests.RECEIVED -> onReceived(completion, id);
        default -> onDatagram(completion, id);
      }
    }
    return found;
  }

  private void onSent(long id) {
    VerbsLink link = links.to(Requests.peerOf(id));
    if (link != null) {
      link.onCompleted(Requests.countOf(id));
    }
  }

  private void onReceived(long completion, long id) {
    Buffer buffer = adapter.receives.filledBy(id);
    VerbsLink link = links.to(Memory.getInt(completion + Abi.WC_IMMEDIATE));
    if (link != null && link.queuePairNumber() == Memory.getInt(completion + Abi.WC_QP_NUMBER)) {
      link.onArrived(buffer);
    } else {
      adapter.receives.giveBack(buffer);
    }
  }

  private void onDatagram(long completion, long id) {
    if (Requests.kindOf(id) == Requests.DATAGRAM_SENT) {
      adapter.datagrams.onSent();
      switchboard.sendGreetings();
      return;
    }
    try {
      switchboard.onDatagram(adapter.datagrams.take(id, Memory.getInt(completion + Abi.WC_LENGTH)));
    } catch (IOException e) {
      links.failAll(String.valueOf(e.getMessage()));
    }
  }

  /** Only its id, status, vendor error and queue pair are valid. */
  private void onError(long completion, long id) {
    if (Requests.kindOf(id) == Requests.RECEIVED) {
      adapter.receives.giveBack(adapter.receives.filledBy(id));
    }
    int status = Memory.getInt(completion + Abi.WC_STATUS);
    if (status == Abi.FLUSHED) {
      // An event may say why.
      takeEvents();
    }
    fail(
        Memory.getInt(completion + Abi.WC_QP_NUMBER),
        Causes.ofCompletion(status, Memory.getInt(completion + Abi.WC_VENDOR_ERROR)));
  }

  void takeEvents() {
    for (Device.Event event; (event = device.nextEvent()) != null; ) {
      String cause = Causes.ofEvent(event.type());
      if (cause != null) {
        fail(event.queuePair(), cause);
      }
      if (event.type() == Abi.DEVICE_FATAL) {
        // A device that has gone reports that without end.
        return;
      }
    }
  }

  private void fail(int queuePair, String cause) {
    if (queuePair == Device.Event.WHOLE_PORT || queuePair == adapter.datagrams.number()) {
      links.failAll(cause);
    } else {
      links.failQueuePair(queuePair, cause);
    }
  }
}
