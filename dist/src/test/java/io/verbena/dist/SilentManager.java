package io.verbena.dist;

import io.verbena.spi.ProcessManager;
import io.verbena.spi.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.concurrent.locks.LockSupport;

/** A process manager of files in the current folder. Like Slurm's, it never notices a death. */
public final class SilentManager implements ProcessManager, ProcessManager.Provider {
  private int barriers;

  @Override
  public ProcessManager connect(Settings settings) {
    return this;
  }

  @Override
  public int rank() {
    return Integer.getInteger("rank");
  }

  @Override
  public int size() {
    return Integer.getInteger("size");
  }

  @Override
  public byte[] secret() {
    return HexFormat.of().parseHex(System.getenv("SECRET"));
  }

  @Override
  public void put(String key, String value) {
    try {
      Files.writeString(Path.of(rank() + "." + key), value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String get(int rank, String key) {
    try {
      return Files.readString(Path.of(rank + "." + key));
    } catch (IOException notPut) {
      return null;
    }
  }

  @Override
  public boolean watchesRanks() {
    return false;
  }

  @Override
  public void barrier() {
    String key = "barrier" + barriers++;
    put(key, "");
    for (int rank = 0; rank < size(); rank++) {
      while (get(rank, key) == null) {
        LockSupport.parkNanos(2_000_000);
      }
    }
  }

  @Override
  public void finish() {}

  @Override
  public void abort(int exitCode, String message) {
    System.err.println(message);
    Runtime.getRuntime().halt(exitCode);
  }
}
