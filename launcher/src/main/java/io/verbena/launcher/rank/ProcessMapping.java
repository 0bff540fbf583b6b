package io.verbena.launcher.rank;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads {@code PMI_process_mapping}, such as {@code (vector,(0,2,4),(2,1,1))}. Each block is a
 * first node, a number of nodes, and the ranks on each. The blocks repeat until all ranks are
 * placed.
 */
final class ProcessMapping {
  static final String KEY = "PMI_process_mapping";

  private static final String START = "(vector";
  private static final Pattern BLOCK =
      Pattern.compile(",\\((\\d{1,9}),([1-9]\\d{0,8}),([1-9]\\d{0,8})\\)");

  private ProcessMapping() {}

  /** The ranks on that rank's node, or none if the text does not say. */
  static List<Integer> neighbours(@Nullable String text, int rank, int size) {
    List<Integer> nodes = text == null ? List.of() : nodesOfOneRound(text, size);
    List<Integer> neighbours = new ArrayList<>();
    for (int peer = 0; peer < size && !nodes.isEmpty(); peer++) {
      if (nodes.get(peer % nodes.size()).equals(nodes.get(rank % nodes.size()))) {
        neighbours.add(peer);
      }
    }
    return neighbours;
  }

  private static List<Integer> nodesOfOneRound(String text, int size) {
    if (!text.startsWith(START) || !text.endsWith(")")) {
      return List.of();
    }
    List<Integer> nodes = new ArrayList<>();
    Matcher block = BLOCK.matcher(text);
    for (int start = START.length(); start < text.length() - 1; start = block.end()) {
      if (!block.region(start, text.length() - 1).lookingAt()) {
        return List.of();
      }
      int first = Integer.parseInt(block.group(1));
      int each = Integer.parseInt(block.group(3));
      long ranks = Long.parseLong(block.group(2)) * each;
      for (int index = 0; index < ranks && nodes.size() < size; index++) {
        nodes.add(first + index / each);
      }
    }
    return nodes;
  }
}
