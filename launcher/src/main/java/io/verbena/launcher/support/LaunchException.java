package io.verbena.launcher.support;

/** Why a job cannot start, in words for the user. Any thread may use it. */
public final class LaunchException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int exitCode;

  private LaunchException(int exitCode, String message) {
    super(message);
    this.exitCode = exitCode;
  }

  /** The command line or a setting is wrong. */
  public static LaunchException usage(String message) {
    return new LaunchException(2, message);
  }

  /** The program cannot be found or compiled. */
  public static LaunchException program(String message) {
    return new LaunchException(1, message);
  }

  /** In words for the user, whatever was thrown. */
  public static String causeOf(Exception failure) {
    return failure instanceof LaunchException
        ? String.valueOf(failure.getMessage())
        : failure.toString();
  }

  public int exitCode() {
    return exitCode;
  }
}
