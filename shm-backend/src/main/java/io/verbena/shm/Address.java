package io.verbena.shm;

/**
 * What a rank publishes so that peers on its host can reach it.
 *
 * @param heapDescriptor negative if its heap is not shared
 * @param probe see {@link Porch#probeAddress}
 */
record Address(long pid, int porchDescriptor, int heapDescriptor, long probe) {
  static final String KEY = "shm";

  static Address parse(String text) {
    String[] parts = text.split(":", -1);
    return new Address(
        Long.parseLong(parts[0]),
        Integer.parseInt(parts[1]),
        Integer.parseInt(parts[2]),
        Long.parseLong(parts[3]));
  }

  String text() {
    return pid + ":" + porchDescriptor + ":" + heapDescriptor + ":" + probe;
  }
}
