package io.verbena.tcp;

import static java.util.Objects.requireNonNull;

import io.verbena.spi.Ports;
import io.verbena.spi.Settings;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Ports over TCP, named {@code verbena:ADDRESSES/SECRET}. Any thread may call. */
public final class TcpPorts implements Ports {
  private static final int SECRET_BYTES = 16;
  private static final String PREFIX = "verbena:";
  private static final Pattern NAME =
      Pattern.compile(PREFIX + "([^/]+)/(\\p{XDigit}{" + 2 * SECRET_BYTES + "})");

  /** A name can outlive its port, and whatever listens there then may never say a word. */
  private static final int ANSWER_SECONDS = 60;

  /** For {@link java.util.ServiceLoader}. */
  public TcpPorts() {}

  private record Open(String name, TcpPort end) implements Port {
    @Override
    public Line accept() throws IOException {
      return requireNonNull(end.next(Long.MAX_VALUE));
    }

    @Override
    public void close() {
      end.close();
    }
  }

  @Override
  public Port open(Settings settings, boolean beyondHost) throws IOException {
    byte[] secret = new byte[SECRET_BYTES];
    new SecureRandom().nextBytes(secret);
    TcpPort end = new TcpPort(secret, TcpPort.LISTENER);
    String addresses = end.switchboard.listen(settings, beyondHost);
    return new Open(PREFIX + addresses + "/" + HexFormat.of().formatHex(secret), end);
  }

  @Override
  public Line dial(String portName, Settings settings) throws IOException {
    // A name that was read from a file may come with its byte order mark and its line's end.
    Matcher name = NAME.matcher(portName.replace("\ufeff", "").strip());
    if (!name.matches()) {
      throw new IOException(
          "'" + portName + "' is not the name of a port, which is " + PREFIX + "ADDRESSES/SECRET");
    }
    String addresses = name.group(1);
    int number = new SecureRandom().nextInt(TcpPort.LISTENER + 1, Integer.MAX_VALUE);
    TcpPort end = new TcpPort(HexFormat.of().parseHex(name.group(2)), number);
    try {
      end.switchboard.start();
      end.switchboard.call(TcpPort.LISTENER, () -> addresses);
      Line line = end.next(TimeUnit.SECONDS.toNanos(ANSWER_SECONDS));
      if (line == null) {
        throw new IOException(
            "the port at " + addresses + " has not answered in " + ANSWER_SECONDS + " s");
      }
      return line;
    } catch (IOException e) {
      end.close();
      throw e;
    }
  }
}
