package io.verbena.bench;

import io.verbena.Communicator;
import io.verbena.Mpi;
import io.verbena.Request;
import io.verbena.Span;
import java.util.List;
import java.util.function.IntConsumer;

/** On rank 1, it spoils one bit of each array of bytes that is longer than a word and arrives. */
public final class CorruptingCalls extends OwnCalls {
  private final boolean corrupts;
  private Span awaited = Span.empty();

  CorruptingCalls(Communicator world) {
    super(world);
    corrupts = world.rank() == 1;
  }

  /** In place of {@code verbena run}: a job of two threads that make these calls. */
  public static void main(String[] args) {
    Mpi.runInThreads(
        2,
        world ->
            Bench.run(
                world,
                new CorruptingCalls(world),
                List.of(args),
                dispatch -> System.out.println("[0] " + dispatch.toLine())));
  }

  @Override
  public void receive(Span message, int peer, int tag) {
    super.receive(message, peer, tag);
    corrupt(message);
  }

  @Override
  public Request startReceive(Span message, int peer, int tag) {
    awaited = message;
    return super.startReceive(message, peer, tag);
  }

  @Override
  public void waitAll(Request[] requests) {
    super.waitAll(requests);
    corrupt(awaited);
  }

  @Override
  public IntConsumer collective(Workbench bench, CollectiveCall call, Buffer data, Buffer result) {
    return super.collective(bench, call, data, result).andThen(_ -> corrupt(result.whole()));
  }

  /** It sets the bit, since an echo would undo every second flip. No pattern has it set there. */
  private void corrupt(Span message) {
    if (corrupts && message.bytes() > Long.BYTES && message.storage() instanceof byte[] bytes) {
      bytes[(int) message.shapeOrigin() + Long.BYTES] |= 1;
    }
  }
}
