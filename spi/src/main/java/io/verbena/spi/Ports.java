package io.verbena.spi;

import java.io.IOException;

/**
 * How a rank of one job first meets a rank of another. Found with {@link java.util.ServiceLoader}.
 * Any thread may call, and calls block.
 */
public interface Ports {
  /** A place to be called at, by those who know its name. */
  interface Port extends AutoCloseable {
    /** Its addresses and its secret, with no white space. */
    String name();

    /** Waits for a caller that has proved the secret. Closing the port makes it throw. */
    Line accept() throws IOException;

    @Override
    void close();
  }

  /** Whole messages in both directions. Closing either end makes a receive throw. */
  interface Line extends AutoCloseable {
    void send(byte[] message) throws IOException;

    byte[] receive() throws IOException;

    @Override
    void close();
  }

  /**
   * Opens a port.
   *
   * @param beyondHost whether other hosts can call
   */
  Port open(Settings settings, boolean beyondHost) throws IOException;

  /**
   * Calls a port. It need not be accepting yet.
   *
   * @throws IOException with the cause, if the name is none or nothing answers there
   */
  Line dial(String portName, Settings settings) throws IOException;
}
