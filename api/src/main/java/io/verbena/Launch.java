package io.verbena;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Ranks to {@link Communicator#spawn}. Immutable: any thread may use it.
 *
 * @param program a main class, a jar or a source file, as for {@code verbena run}; or a command
 *     such as {@code java}
 * @param hints any of {@code host}, {@code hostfile}, {@code wdir}, {@code path} and {@code env}
 */
public record Launch(String program, List<String> arguments, int ranks, Map<String, String> hints) {
  public Launch {
    requireNonNull(program, "program");
    arguments = List.copyOf(arguments);
    hints = Map.copyOf(hints);
  }

  /** So many ranks of a program, with no hints. */
  public static Launch of(int ranks, String program, String... arguments) {
    return new Launch(program, List.of(arguments), ranks, Map.of());
  }

  /** A copy with one more hint. */
  public Launch withHint(String key, String value) {
    Map<String, String> more = new HashMap<>(hints);
    more.put(key, value);
    return new Launch(program, arguments, ranks, more);
  }
}
