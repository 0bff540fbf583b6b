package io.verbena.bench.compare;

import io.verbena.bench.Measurement;
import io.verbena.bench.Row;
import io.verbena.bench.compare.Figures.Figure;
import io.verbena.bench.results.Ratios;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Runs Verbena and its peers in turn, so that a machine whose speed drifts favours nobody. There
 * may be no peers. One thread runs it, and any may ask for the ratios.
 */
public final class Contest {
  /** For the rows that the libraries have not yet all run at one distance between the cores. */
  private static final int FURTHER_ROUNDS = 2;

  /** A peer hangs if one row takes this long, and ten times as long as all of Verbena's. */
  private static final Duration LEAST_PATIENCE = Duration.ofMinutes(2);

  /** Verbena's turn. The thread that runs the contest calls it. */
  public interface Turn {
    Map<Row, Measurement> run(List<Row> rows) throws IOException, InterruptedException;
  }

  private final List<Peer> peers = new CopyOnWriteArrayList<>();
  private final Consumer<String> notes;
  private final Figures verbena = new Figures("Verbena");
  private final Set<Row> compared = new CopyOnWriteArraySet<>();

  public Contest(Consumer<String> notes) {
    this.notes = notes;
  }

  /** Builds the twins. Throws {@link IllegalArgumentException} at a mistake. */
  public void enter(Against against, List<Row> rows) throws InterruptedException {
    peers.addAll(against.peers(rows, notes));
  }

  /** The conditions are asked for once Verbena has run. */
  public void run(List<Row> rows, long rounds, Turn turn, Supplier<Conditions> conditions)
      throws IOException, InterruptedException {
    for (long round = 0; round < rounds; round++) {
      round(rows, turn, conditions);
    }
    for (int round = 0; round < FURTHER_ROUNDS && !comparison().unpaired().isEmpty(); round++) {
      round(comparison().unpaired(), turn, conditions);
    }
    if (!comparison().unpaired().isEmpty()) {
      notes.accept(
          "the cores were moved too often for a ratio of %s of the rows; try more --runs"
              .formatted(comparison().unpaired().size()));
    }
  }

  private void round(List<Row> rows, Turn turn, Supplier<Conditions> conditions)
      throws IOException, InterruptedException {
    Instant start = Instant.now();
    Map<Row, Measurement> measured = turn.run(rows);
    Duration patience =
        Duration.between(start, Instant.now()).multipliedBy(10).plus(LEAST_PATIENCE);
    List<Row> twinned = rows.stream().filter(Twin::has).toList();
    for (Row row : twinned) {
      Measurement own = Objects.requireNonNull(measured.get(row));
      verbena.add(row, new Figure(own.micros(), own.lineNanos(), own.steady()));
    }
    compared.addAll(twinned);
    List<Row> inC = twinned.stream().map(Twin::beside).distinct().toList();
    for (Peer peer : peers) {
      peer.run(inC, conditions.get(), patience, notes);
    }
  }

  /** Whether a peer has failed in some benchmark. */
  public boolean hasFailures() {
    return peers.stream().anyMatch(Peer::hasFailed);
  }

  /** Of what has been measured so far. */
  public List<Ratios> ratios() {
    return comparison().tables();
  }

  private Comparison comparison() {
    return new Comparison(
        List.copyOf(compared), verbena, peers.stream().map(peer -> peer.figures).toList());
  }
}
