package io.verbena.ucx;

import io.verbena.spi.Transport.Thresholds;
import org.jspecify.annotations.Nullable;

/** The classes of UCX's transports, each with the sizes that suit it. */
enum Medium {
  /** Its sizes follow UCX's own segments and switch-over points: no adapter has been timed. */
  RDMA(8 << 10, 32 << 10, 16 << 10, Long.MAX_VALUE),
  SHARED_MEMORY(8 << 10, 64 << 10, 64 << 10, 128 << 10),
  TCP(64 << 10, 256 << 10, 256 << 10, Long.MAX_VALUE);

  /** UCX's segments are this much larger than a power of two, less its own header. */
  private static final int SLACK = 48;

  /** One for all, since the two ends of a link must agree even if their devices differ. */
  private static final int FRAGMENT = Wire.fragment(RDMA.packetBytes);

  /** The most that UCX sends in one piece. */
  final int packetBytes;

  private final long eager;
  private final long exposedEager;
  private final long sharedCopy;

  Medium(int segment, long eager, long exposedEager, long sharedCopy) {
    packetBytes = segment + SLACK;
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
