package io.verbena.ucx;

import io.verbena.spi.Directory;
import java.util.EnumSet;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * What a rank publishes.
 *
 * @param worker UCX's own address, in hexadecimal
 */
record Address(String host, Set<Medium> media, String worker) {
  static final String KEY = "ucx";

  /** Null if that rank has not opened this transport. */
  static @Nullable Address of(Directory job, int rank) {
    String published = job.get(rank, KEY);
    if (published == null) {
      return null;
    }
    String[] fields = published.split(",", -1);
    Set<Medium> media = EnumSet.noneOf(Medium.class);
    for (int i = 2; i < fields.length; i++) {
      media.add(Medium.valueOf(fields[i]));
    }
    return new Address(fields[0], media, fields[1]);
  }

  void publish(Directory job) {
    StringJoiner fields = new StringJoiner(",").add(host).add(worker);
    for (Medium medium : media) {
      fields.add(medium.name());
    }
    job.put(KEY, fields.toString());
  }

  /** What UCX is expected to choose between the two, or null if they have nothing in common. */
  @Nullable Medium mediumTo(Address other) {
    if (host.equals(other.host) && shares(other, Medium.SHARED_MEMORY)) {
      return Medium.SHARED_MEMORY;
    }
    return shares(other, Medium.RDMA) ? Medium.RDMA : shares(other, Medium.TCP) ? Medium.TCP : null;
  }

  private boolean shares(Address other, Medium medium) {
    return media.contains(medium) && other.media.contains(medium);
  }
}
