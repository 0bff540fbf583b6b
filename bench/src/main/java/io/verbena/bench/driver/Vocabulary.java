package io.verbena.bench.driver;

import io.verbena.bench.Catalogue;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Model.CommandSpec;

/** What may follow {@code verbena bench}, for shell completion. Any thread may call. */
public final class Vocabulary {
  private Vocabulary() {}

  /** The names of options, suites and benchmarks. The launcher finds this by its name. */
  public static List<String> words() {
    Launcher none = new Launcher(List.of(), 2, Map.of(), Map.of());
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    CommandSpec driver = CommandSpec.forAnnotatedObject(new Driver(none, nowhere, nowhere));
    List<String> words = new ArrayList<>(driver.optionsMap().keySet());
    words.addAll(Suites.of(none).keySet());
    Catalogue.ALL.forEach(benchmark -> words.add(benchmark.name()));
    return words;
  }
}
