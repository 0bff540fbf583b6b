package io.verbena.conformance;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The ways of reaching a peer. Every case runs over each. */
enum Configuration {
  SHM("--transport shm"),
  SHM_WITHOUT_CROSS_PROCESS_COPY("--transport shm --cross-process-copy off"),
  TCP("--transport tcp");

  private final String flags;

  Configuration(String flags) {
    this.flags = flags;
  }

  /** These flags and some more, as words of a command line. */
  List<String> words(String moreFlags) {
    return List.of((flags + " " + moreFlags).strip().split(" "));
  }

  Map<String, String> settings(String moreFlags) {
    List<String> words = words(moreFlags);
    Map<String, String> settings = new HashMap<>();
    for (int i = 0; i < words.size(); i += 2) {
      settings.put(words.get(i), words.get(i + 1));
    }
    return settings;
  }
}
