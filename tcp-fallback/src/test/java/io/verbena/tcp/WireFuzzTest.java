package io.verbena.tcp;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.verbena.spi.Inbox;
import io.verbena.spi.Link;
import io.verbena.spi.Memory;
import io.verbena.tcp.Handshake.Stage;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Damaged handshakes and records, through real sockets. The pom caps the memory. */
@Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WireFuzzTest {
  private static final int SEEDS = Boolean.getBoolean("thorough") ? 20_000 : 400;
  private static final int GUARD = 64;
  private static final int EXPOSED = 4096;
  private static final int[] ODD_NUMBERS = {
    -1, 0, 1, 2, 3, Integer.MAX_VALUE, Integer.MIN_VALUE, Wire.MAX_FRAME + 1, EXPOSED + 1
  };

  private final ServerSocketChannel listener =
      ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));

  WireFuzzTest() throws IOException {}

  @AfterEach
  void closeListener() throws IOException {
    listener.close();
  }

  /** Stands between the two sides, and flips a bit of one of the three messages, or of none. */
  @Test
  void noDamagedHandshakeIsAccepted() throws IOException {
    byte[] secret = {1, 2, 3};
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed);
      int damaged = seed % 4;
      try (SocketChannel near = connect();
          SocketChannel nearRelay = listener.accept();
          SocketChannel farRelay = connect();
          SocketChannel far = listener.accept()) {
        Handshake.Purpose purpose =
            random.nextBoolean() ? Handshake.Purpose.LINK : Handshake.Purpose.WATCH;
        Handshake caller = Handshake.calling(near, new Handshake.Identity(secret, 1), 0, purpose);
        Handshake called = Handshake.listening(far, new Handshake.Identity(secret, 0));
        relay(farRelay, nearRelay, 16, damaged == 0, random);
        assertThat(caller.advance()).isEqualTo(Stage.AWAITING_VERDICT);
        relay(nearRelay, farRelay, 53, damaged == 1, random);
        if (damaged < 2) {
          assertThatIOException().as("seed %d", seed).isThrownBy(called::advance);
        } else {
          assertThat(called.advance()).isEqualTo(Stage.CALLER_PROVED);
          assertThat(called.purpose()).isEqualTo(purpose);
          called.answer(true);
        }
        relay(farRelay, nearRelay, 33, damaged == 2, random);
        if (damaged < 3) {
          assertThatIOException().as("seed %d", seed).isThrownBy(caller::advance);
        } else {
          assertThat(caller.advance()).isEqualTo(Stage.ACCEPTED);
        }
      }
    }
  }

  private static void relay(
      SocketChannel from, SocketChannel to, int length, boolean damages, Random random)
      throws IOException {
    byte[] message = from.socket().getInputStream().readNBytes(length);
    if (damages) {
      message[random.nextInt(length)] ^= (byte) (1 << random.nextInt(8));
    }
    to.write(ByteBuffer.wrap(message));
  }

  @Test
  void recordsAreTakenUpToTheFirstBadOne() throws IOException {
    int refused = 0;
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment memory = arena.allocate(EXPOSED + 2 * GUARD);
      Regions regions = new Regions();
      long exposed = memory.address() + GUARD;
      long key = regions.add(exposed, EXPOSED);
      for (int seed = 0; seed < SEEDS; seed++) {
        Random random = new Random(seed);
        ByteBuffer stream = damagedRecords(random, key, exposed);
        Model model = new Model(stream.duplicate().order(stream.order()), key, exposed);
        List<ByteBuffer> frames = new ArrayList<>();
        memory.fill((byte) 0);
        IOException end = feed(stream, random, regions, frames);
        assertThat(end instanceof ProtocolException).as("seed %d", seed).isEqualTo(model.refuses);
        assertThat(frames).as("seed %d", seed).isEqualTo(model.frames);
        assertThat(memory.toArray(JAVA_BYTE)).as("seed %d", seed).isEqualTo(model.memory);
        refused += model.refuses ? 1 : 0;
      }
    }
    assertThat(refused).isBetween(SEEDS / 4, SEEDS * 9 / 10);
  }

  @Test
  void aLongFrameComesInPiecesBehindItsHeaderAndLeavesTheNextAligned() throws IOException {
    for (int seed = 0; seed < SEEDS / 10; seed++) {
      Random random = new Random(seed);
      int length = 1 + random.nextInt(random.nextBoolean() ? 64 : Wire.MAX_PAYLOAD);
      byte[] noise = new byte[Wire.LONG_HEADER + length + 16];
      random.nextBytes(noise);
      ByteBuffer stream = ByteBuffer.wrap(noise).order(ByteOrder.nativeOrder());
      stream.putInt(0, Wire.LONG).putInt(Wire.LENGTH, length);
      stream.putInt(noise.length - 16, Wire.FRAME).putInt(noise.length - 12, 8);
      List<ByteBuffer> frames = new ArrayList<>();

      assertThat(feed(stream, random, new Regions(), frames)).isInstanceOf(EOFException.class);

      assertThat(frames.removeLast()).isEqualTo(stream.slice(noise.length - 8, 8));
      ByteBuffer payload = ByteBuffer.allocate(length);
      for (ByteBuffer piece : frames) {
        assertThat(piece.slice(0, Link.HEADER_ROOM))
            .isEqualTo(stream.slice(Wire.FRAME_HEADER, Link.HEADER_ROOM));
        payload.put(piece.position(Link.HEADER_ROOM));
      }
      assertThat(payload.flip()).isEqualTo(stream.slice(Wire.LONG_HEADER, length));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, -1, Wire.MAX_PAYLOAD + 1})
  void aLongFrameOfAnImpossibleLengthIsRefused(int length) throws IOException {
    ByteBuffer stream = ByteBuffer.allocate(128).order(ByteOrder.nativeOrder());
    stream.putInt(0, Wire.LONG).putInt(Wire.LENGTH, length);
    List<ByteBuffer> frames = new ArrayList<>();
    assertThat(feed(stream, new Random(1), new Regions(), frames))
        .isInstanceOf(ProtocolException.class);
    assertThat(frames).isEmpty();
  }

  private static ByteBuffer damagedRecords(Random random, long key, long exposed) {
    byte[] noise = new byte[6 * Wire.recordBytes(Wire.MAX_FRAME)];
    random.nextBytes(noise);
    ByteBuffer stream = ByteBuffer.wrap(noise).order(ByteOrder.nativeOrder());
    for (int record = 0; record < 6; record++) {
      int start = stream.position();
      if (random.nextBoolean()) {
        int length = random.nextInt(random.nextBoolean() ? 64 : Wire.MAX_FRAME + 1);
        stream.putInt(Wire.FRAME).putInt(length).position(start + Wire.recordBytes(length));
      } else {
        int length = random.nextInt(EXPOSED + 1);
        long offset = random.nextInt(4) > 0 ? random.nextInt(EXPOSED - length + 1) : -1;
        long address = exposed + (offset < 0 ? EXPOSED - length + random.nextInt(2) : offset);
        stream.putInt(Wire.PUT).putInt(length).putLong(key).putLong(address);
        stream.position(stream.position() + length);
      }
      if (random.nextInt(4) == 0) {
        int odd = ODD_NUMBERS[random.nextInt(ODD_NUMBERS.length)];
        stream.putInt(start + Integer.BYTES * random.nextInt(6), odd);
      }
    }
    return stream.limit(stream.position() - random.nextInt(2) * random.nextInt(8)).position(0);
  }

  /** Writes in pieces of any size, and gives what ended the reading. */
  private IOException feed(
      ByteBuffer stream, Random random, Regions regions, List<ByteBuffer> frames)
      throws IOException {
    Inbox inbox =
        new Inbox() {
          @Override
          public void onFrame(int peer, long address, int bytes) {
            assertThat(address % Long.BYTES).isZero();
            frames.add(ByteBuffer.wrap(Memory.ALL.asSlice(address, bytes).toArray(JAVA_BYTE)));
          }

          @Override
          public void onPeerLost(int peer, String cause) {
            throw new AssertionError(cause);
          }
        };
    Inbound inbound = new Inbound(1, inbox, regions);
    try (SocketChannel writer = connect();
        SocketChannel reader = listener.accept()) {
      writer.configureBlocking(false);
      reader.configureBlocking(false);
      try {
        while (true) {
          int piece = Math.min(stream.remaining(), 1 + random.nextInt(1 << random.nextInt(16)));
          if (piece > 0) {
            stream.position(
                stream.position() + writer.write(stream.slice(stream.position(), piece)));
          } else {
            writer.shutdownOutput();
          }
          inbound.receive(new ChannelStream(reader), 1 + random.nextInt(3));
        }
      } catch (IOException end) {
        return end;
      }
    }
  }

  private SocketChannel connect() throws IOException {
    return SocketChannel.open(listener.getLocalAddress())
        .setOption(StandardSocketOptions.TCP_NODELAY, true);
  }

  /** What the layout in {@link Wire} makes of a whole stream. */
  private static final class Model {
    final List<ByteBuffer> frames = new ArrayList<>();
    final byte[] memory = new byte[EXPOSED + 2 * GUARD];
    boolean refuses;

    Model(ByteBuffer stream, long key, long exposed) {
      while (!refuses && stream.remaining() >= 8) {
        int kind = stream.getInt();
        int length = stream.getInt();
        if (kind == Wire.FRAME && length >= 0 && length <= Wire.MAX_FRAME) {
          int padded = (length + 7) & -8;
          if (stream.remaining() < padded) {
            return;
          }
          frames.add(stream.slice(stream.position(), length));
          stream.position(stream.position() + padded);
        } else if (kind != Wire.PUT) {
          refuses = true;
        } else if (stream.remaining() < 16) {
          return;
        } else {
          boolean isKnown = stream.getLong() == key;
          long offset = stream.getLong() - exposed;
          refuses = !isKnown || length < 0 || offset < 0 || offset > EXPOSED - (long) length;
          if (!refuses) {
            stream.get(memory, GUARD + (int) offset, Math.min(length, stream.remaining()));
          }
        }
      }
    }
  }
}
