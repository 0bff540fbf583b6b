package io.verbena.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.spi.Threads;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/** Calls a listener without pause, to say nothing, half a greeting, garbage or a huge length. */
final class Strangers implements AutoCloseable {
  private static final int HELD = Reception.STRANGERS + 100;

  private final CompletableFuture<Void> crowded = new CompletableFuture<>();
  private final Queue<Socket> silent = new ArrayDeque<>();
  private final Thread thread;
  private volatile boolean closed;
  private volatile Throwable failure;

  Strangers(InetSocketAddress address) {
    thread = Thread.ofPlatform().start(() -> run(address));
  }

  /** Returns once the listener has had to drop a silent one to make room. */
  void awaitCrowd() throws InterruptedException, ExecutionException {
    crowded.get();
  }

  private void run(InetSocketAddress address) {
    Random random = new Random(1);
    try {
      while (!closed) {
        Socket socket = new Socket(address.getAddress(), address.getPort());
        // Shorter than the time for a proof, so that it is the crowd that has one dropped.
        socket.setSoTimeout(8000);
        assertThat(socket.getInputStream().readNBytes(16)).hasSize(16);
        byte[] words = new byte[new int[] {0, 0, 20, 53}[random.nextInt(4)]];
        random.nextBytes(words);
        if (random.nextBoolean()) {
          Arrays.fill(words, (byte) 0x7f);
        }
        socket.getOutputStream().write(words);
        if (words.length == 53) {
          assertDropped(socket, new byte[33]);
        } else if (silent.add(socket) && silent.size() > HELD) {
          assertDropped(silent.remove(), new byte[0]);
          crowded.complete(null);
        }
      }
    } catch (IOException | AssertionError e) {
      failure = e;
      crowded.completeExceptionally(e);
    } finally {
      silent.forEach(Sockets::close);
    }
  }

  private static void assertDropped(Socket socket, byte[] lastWords) throws IOException {
    try (socket) {
      assertThat(socket.getInputStream().readAllBytes()).isEqualTo(lastWords);
    }
  }

  @Override
  public void close() {
    closed = true;
    Threads.join(thread);
    assertThat(failure).isNull();
  }
}
