package io.verbena.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** One rank with more peers than it has datagram buffers, rings or room for requests. */
class ManyPeersTest {
  private static final int PEERS = 140;

  private final Fabric fabric = new Fabric();
  private final Cluster cluster = Cluster.of(fabric, 1 + PEERS);
  private final Rank hub = cluster.rank(0);

  @AfterEach
  void close() {
    cluster.close();
  }

  private void sendToAll(int frames) {
    for (int peer = 1; peer <= PEERS; peer++) {
      hub.send(peer, 8, frames);
    }
  }

  @Test
  void unsignalledRequestsLeftOnManyLinksNeverUseUpTheRoom() {
    for (int round = 0; round < 3; round++) {
      sendToAll(SendQueue.SIGNAL_EVERY / 2 - 1);
      cluster.settle();
    }
    assertThat(cluster.nanos).as("no probe has helped").isLessThan(VerbsTransport.BEAT_NANOS);
  }

  @Test
  void allConnectionsMayFailAtOnceWithFullQueues() {
    sendToAll(1);
    cluster.settle();
    fabric.random = new Random(1);
    sendToAll(SendQueue.DEPTH);
    fabric.isCut = true;
    fabric.release();
    assertThat(hub.device().mostCompletions).isGreaterThan(Chain.MOST_OUTSTANDING / 2);
    cluster.runUntil(() -> hub.losses.size() == PEERS);
    assertThat(hub.losses).doesNotHaveDuplicates();
  }

  @Test
  void lockedMemoryFollowsThePeersInUseAndIsBounded() {
    long atFirst = hub.device().pinnedBytes;
    assertThat(atFirst).isLessThan(512 << 10);
    for (int peer = 1; peer <= PEERS; peer++) {
      cluster.rank(peer).send(0, 8, 4 * Inbound.BUSY_FRAMES);
    }
    cluster.settle();
    assertThat(cluster.losses()).isEmpty();
    assertThat(hub.device().pinnedBytes).isBetween(2 * atFirst, 6L << 20);
    assertThat(cluster.rank(1).device().pinnedBytes).isEqualTo(atFirst);
  }

  @Test
  void ringsAreFewAndMoveToThePeersThatAreBusyNow() {
    assertThat(peersWithRing(1, 2 * Rings.MOST)).isEqualTo(Rings.MOST);
    cluster.runFor(3 * VerbsTransport.BEAT_NANOS);
    assertThat(peersWithRing(100, Rings.MOST)).isEqualTo(Rings.MOST);
  }

  private long peersWithRing(int firstPeer, int count) {
    var peers = cluster.ranks.subList(firstPeer, firstPeer + count);
    for (int round = 0; round < 4; round++) {
      peers.forEach(peer -> peer.send(0, 8, Inbound.BUSY_FRAMES));
      cluster.settle();
    }
    return peers.stream().filter(peer -> peer.device().counts.requests[Abi.WRITE] > 0).count();
  }

  @Test
  void everythingFlowsIfNoMoreMemoryCanBeLocked() {
    fabric.lockLimit = hub.device().pinnedBytes;
    for (int peer = 1; peer <= PEERS; peer++) {
      cluster.rank(peer).send(0, 8, 2 * Inbound.BUSY_FRAMES);
      hub.send(peer, TransportCases.LARGEST_FRAME, 3);
    }
    cluster.settle();
    assertThat(hub.received).isEqualTo(PEERS * 2 * Inbound.BUSY_FRAMES);
    assertThat(cluster.losses()).isEmpty();
  }
}
