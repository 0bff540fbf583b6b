package io.verbena.verbs;

import static java.util.Objects.requireNonNull;

import io.verbena.spi.Directory;
import io.verbena.spi.Lifelines;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntConsumer;

/**
 * Connects links. Both ends do the same, so it does not matter which calls first, or if both do:
 * each makes a queue pair and sends {@link Greeting}s until it hears that the other is listening.
 * Only then does it send, since a queue pair that is not connected looks dead.
 */
final class Switchboard {
  /** How often {@link #repeatGreetings} should be called while {@link #isCalling}. */
  static final long FIRST_PAUSE_NANOS = 20_000_000;

  private static final long LONGEST_PAUSE_NANOS = 1_000_000_000;

  /**
   * About 0.6 s worth. Only a rank's processor can answer, so silence may be a long pause of its
   * JVM. A lifeline tells.
   */
  private static final int GREETINGS_BEFORE_LIFELINE = 5;

  /**
   * About five minutes' worth, for a peer that lives. Counting, unlike a deadline, is not fooled by
   * a pause of this JVM.
   */
  static final int MOST_GREETINGS = 300;

  private static final int PACKET_NUMBERS = 1 << 24;

  private static final class Call {
    final VerbsLink link;
    final int firstPacket = ThreadLocalRandom.current().nextInt(PACKET_NUMBERS);
    long route;
    boolean isConnected;
    int greetings;
    long pause = FIRST_PAUSE_NANOS;
    long waited;

    Call(VerbsLink link) {
      this.link = link;
    }

    int stage() {
      if (link.hasFailed()) {
        return Greeting.REFUSING;
      }
      return link.isReady() ? Greeting.READY : isConnected ? Greeting.LISTENING : Greeting.CALLING;
    }
  }

  private final Directory job;
  private final Adapter adapter;
  private final Lifelines lifelines;
  private final Runnable unpinIdleMemory;
  private final IntConsumer openLink;
  private final Map<Integer, Call> calls = new HashMap<>();
  private final List<Call> unanswered = new ArrayList<>();
  private final SequencedSet<Call> toGreet = new LinkedHashSet<>();

  /**
   * @param openLink makes the link to a rank that calls first, and passes it to {@link #call}
   */
  Switchboard(
      Directory job,
      Adapter adapter,
      Lifelines lifelines,
      Runnable unpinIdleMemory,
      IntConsumer openLink) {
    this.job = job;
    this.adapter = adapter;
    this.lifelines = lifelines;
    this.unpinIdleMemory = unpinIdleMemory;
    this.openLink = openLink;
  }

  /** The link becomes ready or fails, now or later. */
  void call(VerbsLink link) {
    Call call = new Call(link);
    calls.put(link.peer, call);
    boolean isToSelf = link.peer == job.rank();
    try {
      call.route = isToSelf ? 0 : adapter.device.resolve(link.route);
      link.adopt(createQueuePair());
      if (isToSelf) {
        connect(call, link.queuePairNumber(), call.firstPacket);
        link.becomeReady();
      } else {
        unanswered.add(call);
      }
    } catch (IOException e) {
      fail(call, e);
    }
  }

  /** An adapter's queues lie in locked memory, which the registration cache may have used up. */
  private Device.QueuePair createQueuePair() throws IOException {
    try {
      return adapter.device.createReliable(SendQueue.DEPTH, Chain.MOST_INLINE_BYTES);
    } catch (IOException e) {
      unpinIdleMemory.run();
      return adapter.device.createReliable(SendQueue.DEPTH, Chain.MOST_INLINE_BYTES);
    }
  }

  private void connect(Call call, int remoteNumber, int firstReceived) throws IOException {
    VerbsLink link = call.link;
    adapter.device.connect(
        link.queuePair(), call.firstPacket, link.route, remoteNumber, firstReceived);
    call.isConnected = true;
    adapter.onConnected();
  }

  private static void fail(Call call, IOException cause) {
    call.link.fail("no connection to it can be made: " + cause.getMessage());
  }

  void greet(int peer) {
    greet(requireNonNull(calls.get(peer)));
  }

  private void greet(Call call) {
    if (call.route != 0) {
      toGreet.add(call);
      sendGreetings();
    }
  }

  /** Sends what there is room for. */
  void sendGreetings() {
    while (!toGreet.isEmpty() && adapter.datagrams.hasRoom()) {
      Call call = toGreet.removeFirst();
      VerbsLink link = call.link;
      Greeting greeting =
          new Greeting(
              job.rank(), link.peer, link.queuePairNumber(), call.firstPacket, call.stage());
      try {
        adapter.datagrams.send(greeting.sign(job.secret()), link.address, call.route);
      } catch (IOException e) {
        fail(call, e);
      }
    }
  }

  void onDatagram(byte[] datagram) {
    Greeting greeting = Greeting.verify(datagram, job.secret());
    if (greeting == null || greeting.to() != job.rank()) {
      return;
    }
    if (!calls.containsKey(greeting.from())) {
      openLink.accept(greeting.from());
    }
    Call call = requireNonNull(calls.get(greeting.from()));
    if (greeting.stage() == Greeting.REFUSING) {
      call.link.fail("it could not make its end of the connection");
      return;
    }
    try {
      if (!call.isConnected && !call.link.hasFailed()) {
        connect(call, greeting.queuePair(), greeting.firstPacket());
      }
    } catch (IOException e) {
      fail(call, e);
    }
    if (greeting.stage() != Greeting.CALLING) {
      call.link.becomeReady();
    }
    if (greeting.stage() != Greeting.READY) {
      greet(call);
    }
  }

  boolean isCalling() {
    return !unanswered.isEmpty();
  }

  /** So much time has passed since the last call. */
  void repeatGreetings(long nanos) {
    if (unanswered.isEmpty()) {
      return;
    }
    for (Lifelines.Break broken; (broken = lifelines.nextBreak()) != null; ) {
      Call call = calls.get(broken.peer());
      if (call != null && !call.link.isReady()) {
        call.link.fail("it has not answered, and " + broken.cause());
      }
    }
    unanswered.removeIf(call -> call.link.isReady() || call.link.hasFailed());
    for (Call call : unanswered) {
      if ((call.waited += nanos) < call.pause) {
        continue;
      }
      call.waited = 0;
      call.pause = Math.min(2 * call.pause, LONGEST_PAUSE_NANOS);
      if (++call.greetings == GREETINGS_BEFORE_LIFELINE) {
        lifelines.attach(call.link.peer);
      }
      if (call.greetings < MOST_GREETINGS || job.isDebugged()) {
        greet(call);
      } else {
        call.link.fail(
            "it has not answered for five minutes: its process is stopped, or "
                + adapter.choice.describe()
                + " does not lead to it");
      }
    }
  }
}
