package io.verbena.ucx;

import io.verbena.spi.Transport.Thresholds;
import org.jspecify.annotations.Nullable;

/**
 * The classes of UCX's transports, each with the sizes that suit it. A rank takes its thresholds
 * from the first that it has.
 */
enum Medium {
  /** The sizes are not tuned, as no adapter has been timed. */
  RDMA(Medium.IN_ONE_SEGMENT, 32 << 10, 16 << 10, Long.MAX_VALUE),
  SHARED_MEMORY(Medium.IN_ONE_SEGMENT, 64 << 10, 24 << 10, 64 << 10),
  TCP(Medium.TCP_SEGMENT - 64, 256 << 10, 256 << 10, Long.MAX_VALUE);

  /** UCX's unit of writing, chosen to fill two of the kernel's largest packets. */
  static final int TCP_SEGMENT = 130_880;

  /** UCX's other segments have 8,256 bytes, which include its own headers. */
  private static final int IN_ONE_SEGMENT = 8240;

  /** One for all, since the two ends of a link must agree even if their devices differ. */
  private static final int FRAGMENT = Wire.fragment(IN_ONE_SEGMENT);

  /** The most that UCX sends in one piece. */
  final int packetBytes;

  private final long eager;
  private final long exposedEager;
  private final long sharedCopy;

  Medium(int packetBytes, long eager, long exposedEager, long sharedCopy) {
    this.packetBytes = packetBytes;
    this.eager = eager;
    this.exposedEager = exposedEager;
    this.sharedCopy = sharedCopy;
  }

  Thresholds thresholds() {
    return new Thresholds(FRAGMENT, eager, exposedEager, sharedCopy);
  }

  /** The class of one of UCX's transports, or null if that carries no messages to others. */
  static @Nullable Medium of(String transport) {
    return switch (transport) {
      case "tcp" -> TCP;
      case "posix", "sysv", "xpmem" -> SHARED_MEMORY;
      case "rc_verbs", "rc_mlx5", "dc_mlx5", "ud_verbs", "ud_mlx5", "srd" -> RDMA;
      default -> null;
    };
  }
}
