package io.verbena.tcp;

import io.verbena.spi.Secrets;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.security.MessageDigest;
import java.security.SecureRandom;

/**
 * One side of a new connection, on which both prove that they know a secret without sending it.
 * Every message has a fixed length, and nothing in it is used before its proof is checked.
 *
 * <pre>
 * listener: | nonce (16) |
 * caller:   | nonce (16) | caller's number (4) | purpose (1) | proof (32) |
 * listener: | verdict (1) | proof (32) |
 * </pre>
 *
 * A proof is the HMAC-SHA-256 of the byte before it, both nonces and both numbers.
 */
final class Handshake {
  /** The secret, and this side's rank or other number among those who know it. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record Identity(byte[] secret, int number) {}

  /** What a connection is for: see {@link Switchboard}. */
  enum Purpose {
    LINK,
    WATCH
  }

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
  private static final int CALL_BYTES = NONCE + Integer.BYTES + 1 + PROOF;
  private static final byte LINK = 0;
  private static final byte WATCH = 1;
  private static final byte ACCEPT = 2;
  private static final byte DECLINE = 3;

  final SocketChannel channel;

  private final Identity identity;
  private final boolean isCaller;
  private final byte[] listenerNonce = new byte[NONCE];
  private final byte[] callerNonce = new byte[NONCE];
  private final ByteBuffer input = ByteBuffer.allocate(CALL_BYTES);
  private int peer;
  private Purpose purpose = Purpose.LINK;
  private Stage stage = Stage.CONNECTING;
  private long stageSince = System.nanoTime();

  private Handshake(SocketChannel channel, Identity identity, boolean isCaller) {
    this.channel = channel;
    this.identity = identity;
    this.isCaller = isCaller;
    new SecureRandom().nextBytes(isCaller ? callerNonce : listenerNonce);
  }

  static Handshake calling(SocketChannel channel, Identity identity, int peer, Purpose purpose) {
    Handshake handshake = new Handshake(channel, identity, true);
    handshake.peer = peer;
    handshake.purpose = purpose;
    return handshake;
  }

  static Handshake listening(SocketChannel channel, Identity identity) throws IOException {
    Handshake handshake = new Handshake(channel, identity, false);
    handshake.write(ByteBuffer.wrap(handshake.listenerNonce));
    handshake.expect(Stage.AWAITING_CALLER, CALL_BYTES);
    return handshake;
  }

  /** On the listener's side, known only once the caller has proved itself. */
  int peer() {
    return peer;
  }

  Purpose purpose() {
    return purpose;
  }

  Stage stage() {
    return stage;
  }

  long stageSince() {
    return stageSince;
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
        byte word = purpose == Purpose.LINK ? LINK : WATCH;
        input.clear().put(callerNonce).putInt(identity.number).put(word);
        write(input.put(proof(word)).flip());
        expect(Stage.AWAITING_VERDICT, 1 + PROOF);
      }
      case AWAITING_CALLER -> {
        peer = input.get(callerNonce).getInt();
        purpose = readProved(LINK, WATCH) == LINK ? Purpose.LINK : Purpose.WATCH;
        stage = Stage.CALLER_PROVED;
      }
      default -> stage = readProved(ACCEPT, DECLINE) == ACCEPT ? Stage.ACCEPTED : Stage.DECLINED;
    }
    return stage;
  }

  void answer(boolean accept) throws IOException {
    byte verdict = accept ? ACCEPT : DECLINE;
    write(input.clear().put(verdict).put(proof(verdict)).flip());
  }

  private void expect(Stage next, int bytes) {
    stage = next;
    stageSince = System.nanoTime();
    input.clear().limit(bytes);
  }

  private void write(ByteBuffer message) throws IOException {
    channel.write(message);
    if (message.hasRemaining()) {
      throw new IOException("a new connection has no room for a few bytes");
    }
  }

  /** Reads one of two words, and its proof. */
  private byte readProved(byte one, byte other) throws IOException {
    byte word = input.get();
    byte[] claimed = new byte[PROOF];
    input.get(claimed);
    if ((word == one || word == other) && MessageDigest.isEqual(claimed, proof(word))) {
      return word;
    }
    if (!isCaller) {
      // A verdict that proves nothing tells a caller from another job not to try again.
      write(ByteBuffer.allocate(1 + PROOF));
    }
    throw new ProtocolException("what answers there does not know the secret");
  }

  private byte[] proof(byte word) {
    int own = identity.number;
    ByteBuffer subject = ByteBuffer.allocate(1 + 2 * NONCE + 2 * Integer.BYTES);
    subject.put(word).put(listenerNonce).put(callerNonce);
    subject.putInt(isCaller ? own : peer).putInt(isCaller ? peer : own);
    return Secrets.proof(identity.secret, subject.array());
  }
}
