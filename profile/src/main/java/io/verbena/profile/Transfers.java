package io.verbena.profile;

import io.verbena.Blocks;
import io.verbena.Span;
import java.util.Arrays;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Works out what a call that has succeeded gives to whom. A collective counts by its definition,
 * whatever way its algorithm takes.
 */
final class Transfers {
  private final Call call;
  private final @Nullable Object[] arguments;
  private final Party party;

  /** A span, blocks, the sizes of encoded objects, or null. */
  private final @Nullable Object data;

  private Transfers(Call call, @Nullable Object[] arguments, Party party, Visit visit) {
    this.call = call;
    this.arguments = arguments;
    this.party = party;
    data = call.takesObjects ? visit.parts() : call.data(arguments);
  }

  /** Null if it sends nothing. */
  static @Nullable Transfer of(Call call, @Nullable Object[] arguments, Party party, Visit visit) {
    return new Transfers(call, arguments, party, visit).find();
  }

  private @Nullable Transfer find() {
    int partner = call.partner(arguments);
    return switch (call.role) {
      case SEND, EXCHANGE -> with(partner, Kind.MESSAGES, whole(), false);
      case PUT -> with(partner, Kind.WINDOWS, whole(), false);
      case GET -> {
        long named = call.targetBytes(arguments);
        yield with(partner, Kind.WINDOWS, named < 0 ? whole() : named, true);
      }
      case BROADCAST -> party.isRoot(partner) ? copies(party.partners, whole()) : null;
      case SCATTER -> party.isRoot(partner) ? blocks(party.partners) : null;
      case GATHER -> partner < 0 ? null : copies(new int[] {party.partners[partner]}, own());
      case ALL_GATHER -> copies(party.partners, own());
      case ALL_TO_ALL -> blocks(party.partners);
      case NEIGHBOUR_GATHER -> copies(party.neighbours, whole());
      case NEIGHBOUR_TO_ALL -> blocks(party.neighbours);
      case REDUCTION -> Transfer.of(Kind.COLLECTIVES, whole());
      default -> null;
    };
  }

  private @Nullable Transfer with(int partner, Kind kind, long bytes, boolean isInbound) {
    int peer = party.worldRank(partner);
    return peer == Visit.NO_PEER ? null : Transfer.with(peer, kind, bytes, isInbound);
  }

  private Transfer copies(int[] peers, long bytes) {
    return collective(peers, bytes, _ -> bytes);
  }

  private Transfer blocks(int[] peers) {
    long bytes = 0;
    for (int index = 0; index < peers.length; index++) {
      bytes += blockOf(data, index, peers.length);
    }
    return collective(peers, bytes, index -> blockOf(data, index, peers.length));
  }

  /** What a rank keeps for itself is no traffic, and nor is an empty block. */
  private Transfer collective(int[] peers, long bytes, IntToLongFunction share) {
    int self = party.isInter ? Visit.NO_PEER : party.partners[party.rank];
    long[] shares = new long[peers.length];
    Arrays.setAll(shares, share);
    int[] served = new int[peers.length];
    Arrays.setAll(served, i -> peers[i] == self || shares[i] == 0 ? Visit.NO_PEER : peers[i]);
    return new Transfer(Kind.COLLECTIVES, bytes, served, shares, false);
  }

  /** This rank's part of a gather, which lies in the result if the call is in place. */
  @SuppressWarnings("ReferenceEquality")
  private long own() {
    Object result = call.result(arguments);
    boolean isInPlace =
        data == null || data == result || (result instanceof Blocks all && data == all.whole());
    return isInPlace ? blockOf(result, party.rank, party.partners.length) : whole();
  }

  private long whole() {
    if (!call.hasBuffers() && !call.takesObjects) {
      return call.method.getReturnType() == int.class ? Integer.BYTES : Long.BYTES;
    }
    if (!(data instanceof Blocks blocks)) {
      return blockOf(data, 0, 1);
    }
    long bytes = 0;
    for (int index = 0; index < blocks.size(); index++) {
      bytes += blockOf(blocks, index, blocks.size());
    }
    return bytes;
  }

  private static long blockOf(@Nullable Object buffer, int index, int count) {
    return switch (buffer) {
      case Span span -> span.bytes() / count;
      case Blocks blocks when index < blocks.size() ->
          blocks.count(index) * blocks.span(index).datatype().size();
      case long[] objects when index < objects.length -> objects[index];
      case null, default -> 0;
    };
  }
}
