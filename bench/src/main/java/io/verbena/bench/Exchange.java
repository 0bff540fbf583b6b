package io.verbena.bench;

/** Both ranks start a receive and a send, do some work, and wait for the two. */
final class Exchange extends Latency {
  private final Runnable work;
  private final Object[] requests;

  Exchange(Workbench bench, Runnable work) {
    super(bench);
    this.work = work;
    requests = calls.requests(2);
  }

  @Override
  public void step() {
    requests[0] = calls.startReceive(incoming, peer, DATA);
    requests[1] = calls.startSend(outgoing, peer, DATA);
    work.run();
    calls.waitAll(requests);
  }

  @Override
  public int operations() {
    return 1;
  }
}
