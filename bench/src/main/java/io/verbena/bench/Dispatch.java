package io.verbena.bench;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * What rank 0 tells the driver, as one line of its output: that reaches the driver from any host,
 * and at once, so a later failure loses nothing. Any thread may call.
 */
public sealed interface Dispatch extends Serializable {
  /** It may follow a tag of the launcher's. */
  String MARK = "verbena-bench:";

  /** Where the job runs: the host of each rank, and facts to show. */
  record Place(List<String> hosts, Map<String, String> machine, Map<String, String> settings)
      implements Dispatch {}

  /** Of the row with that index among the job's. */
  record Measured(int index, Measurement measurement) implements Dispatch {}

  default String toLine() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(new DeflaterOutputStream(bytes))) {
      out.writeObject(this);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return MARK + Base64.getEncoder().encodeToString(bytes.toByteArray());
  }

  /** Empty for other output, such as a JVM's log. */
  static Optional<Dispatch> fromLine(String line) throws IOException {
    int mark = line.indexOf(MARK);
    if (mark < 0) {
      return Optional.empty();
    }
    String text = line.substring(mark + MARK.length());
    try (ObjectInputStream in =
        new ObjectInputStream(
            new InflaterInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(text))))) {
      in.setObjectInputFilter(
          ObjectInputFilter.Config.createFilter(
              "io.verbena.bench.*;org.HdrHistogram.*;java.util.*;java.lang.*;!*"));
      return Optional.of((Dispatch) in.readObject());
    } catch (ClassNotFoundException | IllegalArgumentException e) {
      throw new IOException("rank 0 sent a damaged line: " + e.getMessage(), e);
    }
  }
}
