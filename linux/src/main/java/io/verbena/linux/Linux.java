package io.verbena.linux;

/** Whether this package's calls can be used. Any thread may call. */
public final class Linux {
  static final boolean IS_X86 = "amd64".equals(System.getProperty("os.arch"));

  private static final boolean AVAILABLE =
      "Linux".equals(System.getProperty("os.name"))
          && (IS_X86 || "aarch64".equals(System.getProperty("os.arch")));

  private Linux() {}

  /** If not, no other class of this package may be touched. */
  public static boolean isAvailable() {
    return AVAILABLE;
  }

  /** Words for a negated errno. */
  public static String describeError(long result) {
    return switch ((int) -result) {
      case 1 -> "operation not permitted";
      case 2 -> "no such file";
      case 3 -> "no such process";
      case 12 -> "out of memory";
      case 13 -> "permission denied";
      case 14 -> "bad address";
      case 24 -> "too many open files";
      case 27 -> "file too large";
      case 28 -> "no space left";
      case 32 -> "broken pipe";
      case 38 -> "not implemented";
      case 104 -> "connection reset";
      case 110 -> "connection timed out";
      case 113 -> "no route to host";
      default -> "errno " + -result;
    };
  }
}
