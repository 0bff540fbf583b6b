package io.verbena.core;

import java.util.StringJoiner;

/**
 * What rank 0 finds out about the job as it starts, so that all ranks choose alike.
 *
 * @param isUniform whether all ranks have opened the same transport, and need no other
 * @param hasSharedMemory whether all have opened the shared-memory transport
 * @param isCrowded whether ranks outnumber cores
 * @param hosts for each rank the number of its host; empty if there is only one
 */
@SuppressWarnings("ArrayRecordComponent")
record JobLayout(boolean isUniform, boolean hasSharedMemory, boolean isCrowded, int[] hosts) {
  static JobLayout parse(String text) {
    String[] words = text.split(",", -1);
    int[] hosts = new int[words.length - 1];
    for (int rank = 0; rank < hosts.length; rank++) {
      hosts[rank] = Integer.parseInt(words[rank + 1]);
    }
    return new JobLayout(
        words[0].contains("u"), words[0].contains("s"), words[0].contains("c"), hosts);
  }

  String text() {
    StringJoiner text = new StringJoiner(",");
    text.add((isUniform ? "u" : "") + (hasSharedMemory ? "s" : "") + (isCrowded ? "c" : ""));
    for (int host : hosts) {
      text.add(Integer.toString(host));
    }
    return text.toString();
  }

  int hostOf(int rank) {
    return hosts.length == 0 ? 0 : hosts[rank];
  }
}
