package io.verbena.core;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.verbena.Communicator;
import io.verbena.Datatype;
import io.verbena.Epoch;
import io.verbena.Mpi;
import io.verbena.MpiException;
import io.verbena.Op;
import io.verbena.Request;
import io.verbena.SendMode;
import io.verbena.Span;
import io.verbena.Window;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Gives random frames to a rank that has messages and accesses of every kind under way. Their words
 * are near the sizes of its buffers, which lie between guards.
 */
@Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FrameFuzzTest {
  private static final int SEEDS = Boolean.getBoolean("thorough") ? 3000 : 60;
  private static final int FRAMES = 2000;
  private static final long HEAP_CAP = 32 << 20;
  private static final int SMALL = 64;
  private static final int LARGE = 300_000;
  private static final int GUARD = 16 << 10;
  private static final int[] LENGTHS = {
    0, 7, 8, 15, 16, 24, 47, 48, 56, 57, 72, 80, 120, 121, 9000
  };
  private static final long[] WORDS = {
    0,
    0,
    1,
    8,
    SMALL - 1,
    SMALL,
    SMALL + 1,
    LARGE - SMALL,
    LARGE,
    LARGE + 1,
    -1,
    -SMALL,
    Integer.MAX_VALUE,
    1L << 40,
    Long.MAX_VALUE,
    Long.MIN_VALUE
  };
  private static final int[] BUFFERS = {SMALL, SMALL, SMALL, LARGE, SMALL, LARGE};
  private static final List<Op> OPS = List.of(Op.values());

  private static final class Finished extends RuntimeException {}

  private final ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
  private final MemorySegment frame = Arena.global().allocate(GUARD, Long.BYTES).fill((byte) 0x5a);
  private final MemorySegment[] guarded = new MemorySegment[BUFFERS.length];
  private final int[] takenOfKind = new int[256];

  @Test
  void noFrameReachesOutsideABufferAndABadOneIsAnError() {
    for (int index = 0; index < guarded.length; index++) {
      guarded[index] = Arena.global().allocate(BUFFERS[index] + 2L * GUARD, Long.BYTES);
    }
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed);
      CountDownLatch frozen = new CountDownLatch(1);
      CompletableFuture<Boolean> passed = new CompletableFuture<>();
      assertThatThrownBy(
              () ->
                  Mpi.runInThreads(
                      2, Map.of("--transport", "tcp"), world -> run(world, random, frozen, passed)))
          .as("seed %d", seed)
          .isInstanceOf(Finished.class);
      MemorySegment zeroes = MemorySegment.ofArray(new byte[GUARD]);
      for (MemorySegment memory : guarded) {
        assertThat(memory.asSlice(0, GUARD).mismatch(zeroes)).as("seed %d", seed).isNegative();
        assertThat(memory.asSlice(memory.byteSize() - GUARD).mismatch(zeroes))
            .as("seed %d", seed)
            .isNegative();
      }
    }
    for (int kind = Frames.EAGER; kind <= WindowFrames.STOP_DEVICE; kind++) {
      assertThat(takenOfKind[kind]).as("frames of kind %d that got through", kind).isPositive();
    }
  }

  private Span buffer(int index) {
    return Span.of(guarded[index].asSlice(GUARD, BUFFERS[index]), Datatype.BYTE);
  }

  private void run(
      Communicator world, Random random, CountDownLatch frozen, CompletableFuture<Boolean> passed)
      throws InterruptedException {
    Engine engine = ((PointToPoint) world).engine;
    Window window = world.createWindow(world.rank() == 0 ? buffer(0) : Span.of(new byte[SMALL]));
    Epoch _ = window.lockAll();
    window.get(buffer(1), 1, 0);
    window.flushAll();
    world.barrier();
    if (world.rank() == 1) {
      // It must not answer, so that a seed gives one course of events.
      engine.lock.enter();
      engine.progress(0);
      frozen.countDown();
      boolean hasPassed = passed.join();
      engine.lock.exit();
      if (hasPassed) {
        throw new Finished();
      }
      return;
    }
    try {
      frozen.await();
      window.get(buffer(1), 1, 0);
      world.async().receive(buffer(2), 1, 1);
      world.async().receive(buffer(3), 1, 2);
      world.async().send(buffer(4), 1, 0, SendMode.SYNCHRONOUS);
      world.async().send(buffer(5), 1, 0);
      Request neverMatched = world.async().receive(Span.of(new byte[0]), 1, 77);
      long before = threads.getCurrentThreadAllocatedBytes();
      feed(engine, random);
      assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(HEAP_CAP);
      assertThatThrownBy(neverMatched::await).isInstanceOf(MpiException.class);
      passed.complete(true);
    } finally {
      passed.complete(false);
    }
    throw new Finished();
  }

  /** Skips the frames that would end the trial early, and ends with one. */
  private void feed(Engine engine, Random random) {
    Dispatcher dispatcher = new Dispatcher(engine);
    Peer peer = engine.peer(1);
    engine.lock.enter();
    try {
      for (int count = 0; true; count++) {
        int bytes = invent(random);
        long header = frame.get(JAVA_LONG, 0);
        boolean admits = FrameCheck.admits(engine.inFlight, peer, header, frame.address(), bytes);
        if (admits == (count < FRAMES)) {
          takenOfKind[Frames.kind(header)] += admits ? 1 : 0;
          dispatcher.onFrame(1, frame.address(), bytes);
          peer.pump();
          assertThat(peer.assembling == null || peer.assembling.length <= 1 << 20).isTrue();
          if (!admits) {
            return;
          }
        }
      }
    } finally {
      engine.lock.exit();
    }
  }

  private int invent(Random random) {
    int kind = random.nextInt(WindowFrames.STOP_DEVICE + 2);
    boolean isWild = random.nextInt(200) == 0;
    int id = isWild ? random.nextInt() : random.nextInt(6);
    long header = Frames.envelope(0, id, buffer(0).fingerprint()) | kind;
    for (int word = 1; word < 6; word++) {
      frame.setAtIndex(JAVA_LONG, word, WORDS[random.nextInt(WORDS.length)]);
    }
    int bytes = LENGTHS[random.nextInt(LENGTHS.length)];
    if (kind > WindowFrames.ANSWER) {
      Op op = OPS.get(random.nextInt(OPS.size()));
      header = WindowFrames.header(kind, 0, random.nextInt(Combining.BASES.size()), op);
    }
    if (kind > WindowFrames.ANSWER && kind <= WindowFrames.SWAP && random.nextBoolean()) {
      int blocks = random.nextInt(4);
      int blockBytes = random.nextInt(20);
      frame.setAtIndex(JAVA_LONG, 1, WindowFrames.pair(random.nextInt(2), random.nextInt(2)));
      frame.setAtIndex(JAVA_LONG, 2, random.nextInt(SMALL + 8) - 4L);
      frame.setAtIndex(JAVA_LONG, 4, WindowFrames.pair(blocks, blockBytes));
      bytes = 5 * Long.BYTES + (kind == WindowFrames.SWAP ? 2 * Long.BYTES : blocks * blockBytes);
    }
    frame.set(JAVA_LONG, 0, isWild ? (random.nextLong() << 8) | kind : header);
    return bytes;
  }
}
