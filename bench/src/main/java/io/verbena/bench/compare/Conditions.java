package io.verbena.bench.compare;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.verbena.bench.Timing;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;

/**
 * How Verbena has run, and so how its peers must. Immutable.
 *
 * @param hosts by rank
 * @param transport the one that carried all messages; any other text leaves the choice to a peer
 * @param binds whether ranks get cores of their own, if there are enough
 */
public record Conditions(List<String> hosts, String transport, boolean binds, Timing timing) {
  int ranks() {
    return hosts.size();
  }

  boolean isOneHost() {
    return hosts.stream().distinct().count() == 1;
  }

  boolean isCrowded() {
    return isOneHost() && ranks() > Runtime.getRuntime().availableProcessors();
  }

  /** Whether Verbena has measured the distance between the cores. */
  boolean hasDistance() {
    return ranks() == 2 && isOneHost() && !isCrowded();
  }

  /** Whether each host has consecutive ranks, which is all that {@link #slots} can say. */
  boolean isInBlocks() {
    return hosts.stream().sorted(Comparator.comparingInt(hosts::indexOf)).toList().equals(hosts);
  }

  /** As in "a:2,b:2". */
  String slots() {
    return hosts.stream()
        .collect(groupingBy(host -> host, LinkedHashMap::new, counting()))
        .entrySet()
        .stream()
        .map(host -> host.getKey() + ":" + host.getValue())
        .collect(joining(","));
  }
}
