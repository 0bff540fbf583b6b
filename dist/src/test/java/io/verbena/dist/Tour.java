package io.verbena.dist;

import java.nio.file.Path;
import java.util.List;

/** The consumer project's program, which uses each part of Verbena once. */
final class Tour {
  static final Path PROJECT = Launch.ROOT.resolve("dist/src/test/consumer");
  static final Path SOURCE = PROJECT.resolve("src/main/java/app/Tour.java");

  private Tour() {}

  /** What two ranks print when given a file, if the program is in that module or in "null". */
  static List<String> output(String module) {
    String place = "Place[rank=%d, module=" + module + "]";
    return List.of(
        "ranks " + List.of(place.formatted(0), place.formatted(1)),
        "tickets 2",
        "file [1, 2]",
        "child " + place.formatted(0));
  }
}
