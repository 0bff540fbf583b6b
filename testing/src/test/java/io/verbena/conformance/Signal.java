package io.verbena.conformance;

import static io.verbena.conformance.Checks.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.verbena.Communicator;
import io.verbena.Span;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** A one-time flag between ranks that needs no call of the library: a file that gets deleted. */
record Signal(Path file) {
  /** Collective. */
  static Signal open(Communicator world) throws IOException {
    byte[] name = new byte[4096];
    if (world.rank() == 0) {
      ByteBuffer.wrap(name)
          .put(Files.createTempFile("verbena-signal", null).toString().getBytes(UTF_8));
    }
    world.broadcast(Span.of(name), 0);
    world.barrier();
    return new Signal(Path.of(new String(name, UTF_8).trim()));
  }

  void raise() throws IOException {
    Files.delete(file);
  }

  boolean isRaised() {
    return Files.notExists(file);
  }

  void await() {
    eventually("the peer signals while this rank makes no call", this::isRaised);
  }
}
