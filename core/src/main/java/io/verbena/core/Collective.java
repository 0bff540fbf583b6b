package io.verbena.core;

import io.verbena.ErrorKind;
import io.verbena.collectives.Plan;
import io.verbena.collectives.Step;
import java.util.ArrayList;
import java.util.List;

/**
 * The cursor that runs a {@link Plan}, for blocking, nonblocking and persistent calls alike. A
 * subclass says where the data of each step lies.
 */
abstract class Collective extends Operation implements Operation.Owner {
  private final List<Send> sends = new ArrayList<>();
  private final List<Receive> receives = new ArrayList<>();
  private int sendsUsed;
  private int receivesUsed;
  private int running;
  private int context;
  private int tag;
  private int nextStep;

  Collective(Engine engine) {
    super(engine);
  }

  abstract Plan plan();

  abstract int fingerprint();

  /** Points a transfer at the data of a step. */
  abstract void locate(Transfer transfer, Step step);

  void reduce(Step step) {
    throw new IllegalStateException(describe() + " reduces nothing");
  }

  /** Called when the plan has run through. Gives true to run it again, on further data. */
  boolean nextPass() {
    return false;
  }

  /** Gives it its place in the communicator's order, so that its messages meet no other's. */
  final void place(int context, int tag) {
    this.context = context;
    this.tag = tag;
  }

  @Override
  void begin() {
    nextStep = 0;
    advance();
  }

  /** Runs steps until one has to wait. */
  final void advance() {
    List<Step> steps = plan().steps();
    while (fault == null) {
      if (nextStep == steps.size()) {
        if (!nextPass()) {
          break;
        }
        nextStep = 0;
        continue;
      }
      Step step = steps.get(nextStep);
      switch (step.action()) {
        case SEND ->
            start(nextSend().aim(step.peer(), Frames.envelope(context, tag, fingerprint())), step);
        case RECEIVE, RECEIVE_OPERAND ->
            start(
                nextReceive().aim(engine.matcher(context), step.peer(), tag, fingerprint()), step);
        case REDUCE -> reduce(step);
        case WAIT -> {
          if (running > 0) {
            return;
          }
          sendsUsed = 0;
          receivesUsed = 0;
        }
      }
      nextStep++;
    }
    if (running > 0) {
      withdraw();
    } else {
      complete();
    }
  }

  private void start(Transfer transfer, Step step) {
    locate(transfer, step);
    running++;
    transfer.launchPrepared();
  }

  private Send nextSend() {
    if (sendsUsed == sends.size()) {
      sends.add(new Send(engine));
      sends.getLast().owner = this;
    }
    return sends.get(sendsUsed++);
  }

  private Receive nextReceive() {
    if (receivesUsed == receives.size()) {
      receives.add(new Receive(engine));
      receives.getLast().owner = this;
    }
    return receives.get(receivesUsed++);
  }

  @Override
  public final void onDone(Operation part) {
    if (fault == null) {
      fault = part.fault;
    }
    if (fault == null && part instanceof Receive receive && receive.length() != receive.bytes) {
      fault =
          new Fault(
              ErrorKind.COUNT,
              "rank %d sent %s where this rank expects %s"
                  .formatted(
                      receive.source,
                      Checks.amount(fingerprint(), receive.length()),
                      Checks.amount(fingerprint(), receive.bytes)));
    }
    part.forget();
    if ((--running == 0 || fault != null) && isPending()) {
      engine.schedule(this);
    }
  }

  /** Only a collective that has failed is withdrawn. It completes when its transfers have. */
  @Override
  final void withdraw() {
    withdrawPending(sends);
    withdrawPending(receives);
  }

  private static void withdrawPending(List<? extends Transfer> transfers) {
    for (Transfer transfer : transfers) {
      if (transfer.isPending()) {
        transfer.withdraw();
      }
    }
  }

  @Override
  void cleanUp() {
    sendsUsed = 0;
    receivesUsed = 0;
    if (fifo != null) {
      fifo.remove(this);
    }
  }

  @Override
  final boolean isCancellable() {
    return false;
  }
}
