package io.verbena.launcher.rank;

import io.verbena.launcher.agent.CoreShares;
import io.verbena.linux.Pipes;
import io.verbena.spi.ProcessManager;
import io.verbena.spi.Secrets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A rank of a job that Slurm, Hydra or another PMI-1 server started. Any thread may call. */
final class PmiManager implements ProcessManager {
  private static final String SECRET = "secret";
  private static final String CPUS = "cpus";
  private static final int SECRET_BYTES = 32;

  /** The server kills the rank long before this, unless it is stuck. */
  private static final Duration ABORT_PATIENCE = Duration.ofSeconds(5);

  private static final Duration OUTPUT_PATIENCE = Duration.ofMillis(500);

  private final PmiLine line;
  private final PmiTable table;
  private final int rank;
  private final int size;
  private final int programNumber;
  private final int universeSize;
  private final byte[] secret;

  /** The ranks on this host, with this one. None if the server does not tell. */
  private final List<Integer> neighbours;

  private final Binding binding;
  private volatile boolean hasEnded;

  /**
   * Joins the job, which waits for all its ranks.
   *
   * @param cpus those that the process may use
   */
  PmiManager(PmiLine line, int rank, int size, BitSet cpus, String bind) throws IOException {
    this.line = line;
    this.rank = rank;
    this.size = size;
    table = new PmiTable(line);
    // Both are -1 where the server has no such notion.
    programNumber = Math.max(0, PmiTable.number(line.ask("get_appnum", "appnum"), "appnum"));
    universeSize = PmiTable.number(line.ask("get_universe_size", "universe_size"), "size");
    if (rank == 0) {
      table.put(rank, SECRET, Secrets.randomHex(SECRET_BYTES));
    }
    String mask = HexFormat.of().formatHex(cpus.toByteArray());
    table.put(rank, CPUS, mask);
    line.barrier();
    secret = readSecret();
    neighbours = ProcessMapping.neighbours(table.getPlain(ProcessMapping.KEY), rank, size);
    boolean isBoundByServer =
        !neighbours.isEmpty()
            && !(mask.equals(table.get(neighbours.getFirst(), CPUS))
                && mask.equals(table.get(neighbours.getLast(), CPUS)));
    BitSet share =
        neighbours.isEmpty() || isBoundByServer
            ? new BitSet()
            : CoreShares.onThisHost(neighbours.size(), bind).get(neighbours.indexOf(rank));
    binding = new Binding(share, bind);
  }

  private byte[] readSecret() throws IOException {
    String digits = table.get(0, SECRET);
    if (digits == null || !digits.matches("\\p{XDigit}{" + 2 * SECRET_BYTES + "}")) {
      throw new IOException("rank 0 has left no secret there, so it is no Verbena program");
    }
    return HexFormat.of().parseHex(digits);
  }

  @Override
  public int rank() {
    return rank;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public byte[] secret() {
    return secret.clone();
  }

  @Override
  public int programNumber() {
    return programNumber;
  }

  @Override
  public int universeSize() {
    return universeSize > 0 ? Math.max(size, universeSize) : ProcessManager.super.universeSize();
  }

  @Override
  public boolean spansHosts() {
    return size > 1 && neighbours.size() < size;
  }

  @Override
  public boolean watchesRanks() {
    return false;
  }

  @Override
  public void put(String key, String value) {
    try {
      table.put(rank, key, value);
    } catch (IOException e) {
      throw broken(rank, e);
    }
  }

  @Override
  public @Nullable String get(int peer, String key) {
    try {
      return table.get(peer, key);
    } catch (IOException e) {
      throw broken(rank, e);
    }
  }

  @Override
  public void barrier() {
    try {
      line.barrier();
    } catch (IOException e) {
      throw broken(rank, e);
    }
  }

  @Override
  public void bindCallingThread() {
    binding.bindCallingThread();
  }

  @Override
  public void finish() {
    hasEnded = true;
    binding.release();
    try {
      line.ask("finalize", "finalize_ack");
      line.close();
    } catch (IOException e) {
      throw broken(rank, e);
    }
  }

  boolean hasEnded() {
    return hasEnded;
  }

  /** Waits to be ended by the server: peers that saw this rank go would report that instead. */
  @Override
  public void abort(int exitCode, String message) {
    hasEnded = true;
    System.out.flush();
    System.err.println("verbena: " + message);
    // Hydra drops what it has not read by the time of the abort.
    Pipes.awaitOutputRead(OUTPUT_PATIENCE);
    try {
      line.send("abort exitcode=" + exitCode);
      long deadline = System.nanoTime() + ABORT_PATIENCE.toNanos();
      for (long left; (left = deadline - System.nanoTime()) > 0; ) {
        Thread.interrupted();
        LockSupport.parkNanos(left);
      }
    } catch (IOException serverGone) {
      // There is nobody left to tell.
    }
    Runtime.getRuntime().halt(exitCode);
  }

  static UncheckedIOException broken(int rank, IOException cause) {
    return new UncheckedIOException(
        "rank " + rank + " cannot use its process manager: " + cause.getMessage(), cause);
  }
}
