package io.verbena.launcher;

/** Why a job cannot start, in words for the user. */
final class LaunchException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int exitCode;

  private LaunchException(int exitCode, String message) {
    super(message);
    this.exitCode = exitCode;
  }

  /** The command line or a setting is wrong. */
  static LaunchException usage(String message) {
    return new LaunchException(2, message);
  }

  /** The program cannot be found or compiled. */
  static LaunchException program(String message) {
    return new LaunchException(1, message);
  }

  /** In words for the user, whatever was thrown. */
  static String causeOf(Exception failure) {
    return failure instanceof LaunchException
        ? String.valueOf(failure.getMessage())
        : failure.toString();
  }

  int exitCode() {
    return exitCode;
  }
}
