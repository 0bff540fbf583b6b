package io.verbena.bench.results;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Made-up results. Any thread may call. */
public final class Samples {
  private Samples() {}

  /** Never change this file: it stands for those that users have saved. */
  public static Path versionOne() {
    return file("version-1.json");
  }

  public static Path osu() {
    return file("osu.txt");
  }

  public static Results of(String label, List<Result> rows, List<PairMatrix> pairs) {
    return new Results(
        label, null, "Verbena", Map.of(), Map.of(), rows, pairs, List.of(), List.of());
  }

  public static Result row(String benchmark, String buffer, long bytes, double micros) {
    return row(benchmark, buffer, bytes, micros, true);
  }

  private static Result row(
      String benchmark, String buffer, long bytes, double micros, boolean steady) {
    return new Result(
        benchmark,
        "",
        Metric.LATENCY,
        bytes,
        buffer,
        2,
        micros,
        List.of(),
        null,
        null,
        steady,
        null,
        Map.of());
  }

  public static Result unsettled(String benchmark, long bytes, double micros) {
    return row(benchmark, "", bytes, micros, false);
  }

  /** With this text wherever a user's or a machine's may stand. */
  public static Results everywhere(String text) throws IOException {
    String literal = text.replace("\\", "\\\\").replace("\"", "\\\"");
    for (char control = 0; control < ' '; control++) {
      literal = literal.replace(String.valueOf(control), "\\u%04x".formatted((int) control));
    }
    String json = Files.readString(versionOne());
    for (String old :
        List.of("rack é", "a", "Hosts", "a, b", "tcp", "window 64", "One", "TCP, 2 ranks")) {
      json = json.replace('"' + old + '"', '"' + literal + '"');
    }
    return Json.parse(json);
  }

  private static Path file(String name) {
    try {
      return Path.of(Samples.class.getResource(name).toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }
}
