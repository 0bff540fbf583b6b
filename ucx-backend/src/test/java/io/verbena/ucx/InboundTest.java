package io.verbena.ucx;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.memreg.Host;
import io.verbena.spi.Heap;
import io.verbena.spi.Memory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What UCX may do but cannot be made to: reorder packets, and misalign them. */
class InboundTest {
  private static final long TOKEN = Wire.token(new byte[] {1});

  private final Heap heap = Host.openHeap();
  private final long scratch = heap.allocate(1 << 20).address();
  private final List<Long> givenBack = new ArrayList<>();
  private final Inbound inbound = new Inbound(TOKEN, 3, heap, givenBack::add);

  @AfterEach
  void close() {
    inbound.close();
    heap.close();
  }

  /** Offers a frame that ends with its sequence number. */
  private boolean offer(long at, long token, int sender, int sequence, int bytes, boolean mayKeep) {
    Memory.putLong(at, token + Wire.label(sender, sequence, false));
    Memory.putInt(at + Wire.STAMP + bytes - Integer.BYTES, sequence);
    return inbound.offer(at, Wire.STAMP + bytes, mayKeep);
  }

  private List<List<Integer>> drain() {
    List<List<Integer>> bySender = List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    for (; !inbound.isEmpty(); inbound.consume()) {
      assertThat(inbound.body() % Long.BYTES).isZero();
      long last = inbound.body() + inbound.bodyBytes() - Integer.BYTES;
      bySender.get(inbound.sender()).add(Memory.getInt(last));
    }
    return bySender;
  }

  @Test
  void shuffledPacketsComeOutInOrder() {
    Random random = new Random(7);
    List<Integer> arrivals = new ArrayList<>(IntStream.range(0, 600).boxed().toList());
    Collections.shuffle(arrivals, random);
    for (int arrival : arrivals) {
      int bytes = Integer.BYTES + random.nextInt(9000);
      offer(scratch + random.nextInt(8), TOKEN, arrival % 3, arrival / 3, bytes, false);
    }
    List<Integer> inOrder = IntStream.range(0, 200).boxed().toList();
    assertThat(drain()).containsExactly(inOrder, inOrder, inOrder);
  }

  @Test
  void packetsThatAreNotTheJobsAreDropped() {
    offer(scratch, Wire.token(new byte[] {2}), 1, 0, 8, false);
    offer(scratch, TOKEN, 3, 0, 8, false);
    offer(scratch, TOKEN, -1, 0, 8, false);
    Memory.putLong(scratch, TOKEN);
    inbound.offer(scratch, Wire.STAMP - 1, false);
    assertThat(inbound.isEmpty()).isTrue();

    offer(scratch, TOKEN, 1, 0, 8, false);
    offer(scratch, TOKEN, 1, 0, 8, false);
    assertThat(drain().get(1)).as("a repeated packet counts once").containsExactly(0);
  }

  @Test
  void onlyAlignedBuffersAreBorrowed() {
    assertThat(offer(scratch, TOKEN, 0, 0, 4000, true)).isTrue();
    assertThat(offer(scratch + 8196, TOKEN, 0, 1, 4000, true)).isFalse();
    assertThat(givenBack).isEmpty();
    assertThat(drain().get(0)).containsExactly(0, 1);
    assertThat(givenBack).containsExactly(scratch);
  }
}
