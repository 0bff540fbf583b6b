package io.verbena.tcp;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * One side of a new connection, on which both prove that they know the job's secret without sending
 * it. Every message has a fixed length, and nothing in it is used before its proof is checked.
 *
 * <pre>
 * listener: | nonce (16) |
 * caller:   | nonce (16) | caller's rank (4) | proof (32) |
 * listener: | verdict (1) | proof (32) |
 * </pre>
 *
 * A proof is the HMAC-SHA-256 of its purpose, both nonces and both ranks.
 */
final class Handshake {
  enum Stage {
    CONNECTING,
    AWAITING_CHALLENGE,
    AWAITING_VERDICT,
    AWAITING_CALLER,
    /** The caller has proved itself, and waits for {@link #answer}. */
    CALLER_PROVED,
    ACCEPTED,
    DECLINED
  }

  private static final int NONCE = 16;
  private static final int PROOF = 32;
  private static final byte CALL = 0;
  private static final byte ACCEPT = 1;
  private static final byte DECLINE = 2;

  final SocketChannel channel;
  final boolean isCaller;
  final long startedAt = System.nanoTime();

  private final byte[] secret;
  private final int rank;
  private final byte[] listenerNonce = new byte[NONCE];
  private final byte[] callerNonce = new byte[NONCE];
  private final ByteBuffer input = ByteBuffer.allocate(NONCE + Integer.BYTES + PROOF);
  private int peer;
  private Stage stage = Stage.CONNECTING;

  private Handshake(SocketChannel channel, byte[] secret, int rank, boolean isCaller) {
    this.channel = channel;
    this.secret = secret;
    this.rank = rank;
    this.isCaller = isCaller;
    new SecureRandom().nextBytes(isCaller ? callerNonce : listenerNonce);
  }

  static Handshake calling(SocketChannel channel, byte[] secret, int rank, int peer) {
    Handshake handshake = new Handshake(channel, secret, rank, true);
    handshake.peer = peer;
    return handshake;
  }

  static Handshake listening(SocketChannel channel, byte[] secret, int rank) throws IOException {
    Handshake handshake = new Handshake(channel, secret, rank, false);
    handshake.write(ByteBuffer.wrap(handshake.listenerNonce));
    handshake.expect(Stage.AWAITING_CALLER, handshake.input.capacity());
    return handshake;
  }

  /** On the listener's side, known only once the caller has proved itself. */
  int peer() {
    return peer;
  }

  /** Goes as far as the bytes that have arrived allow. */
  Stage advance() throws IOException {
    if (stage == Stage.CONNECTING) {
      if (!channel.finishConnect()) {
        return stage;
      }
      expect(Stage.AWAITING_CHALLENGE, NONCE);
    }
    if (channel.read(input) < 0) {
      throw new EOFException("it closed the connection during the handshake");
    }
    if (input.hasRemaining()) {
      return stage;
    }
    input.flip();
    switch (stage) {
      case AWAITING_CHALLENGE -> {
        input.get(listenerNonce);
        write(input.clear().put(callerNonce).putInt(rank).put(proof(CALL)).flip());
        expect(Stage.AWAITING_VERDICT, 1 + PROOF);
      }
      case AWAITING_CALLER -> {
        peer = input.get(callerNonce).getInt();
        verify(CALL);
        stage = Stage.CALLER_PROVED;
      }
      default -> {
        byte verdict = input.get() == ACCEPT ? ACCEPT : DECLINE;
        verify(verdict);
        stage = verdict == ACCEPT ? Stage.ACCEPTED : Stage.DECLINED;
      }
    }
    return stage;
  }

  void answer(boolean accept) throws IOException {
    byte verdict = accept ? ACCEPT : DECLINE;
    write(input.clear().put(verdict).put(proof(verdict)).flip());
  }

  private void expect(Stage next, int bytes) {
    stage = next;
    input.clear().limit(bytes);
  }

  private void write(ByteBuffer message) throws IOException {
    channel.write(message);
    if (message.hasRemaining()) {
      throw new IOException("a new connection has no room for a few bytes");
    }
  }

  private void verify(byte purpose) throws ProtocolException {
    byte[] claimed = new byte[PROOF];
    input.get(claimed);
    if (!MessageDigest.isEqual(claimed, proof(purpose))) {
      throw new ProtocolException("what answers at its address does not know the job's secret");
    }
  }

  private byte[] proof(byte purpose) {
    ByteBuffer subject = ByteBuffer.allocate(1 + 2 * NONCE + 2 * Integer.BYTES);
    subject.put(purpose).put(listenerNonce).put(callerNonce);
    subject.putInt(isCaller ? rank : peer).putInt(isCaller ? peer : rank);
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(secret, mac.getAlgorithm()));
      return mac.doFinal(subject.array());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JDK has HMAC-SHA-256", e);
    }
  }
}
