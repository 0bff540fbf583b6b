package io.verbena.launcher.rank;

import static io.verbena.spi.Settings.JOB_VARIABLE_PREFIX;

/** The environment variables in which the launcher tells a rank its place. Constants only. */
public final class JobVariables {
  /** Marks every process of the job, also those that ranks start. It is not secret. */
  public static final String ID = JOB_VARIABLE_PREFIX + "ID";

  public static final String RANK = JOB_VARIABLE_PREFIX + "RANK";
  public static final String SIZE = JOB_VARIABLE_PREFIX + "SIZE";

  /** The launcher's process id. Only its own children are ranks. */
  public static final String LAUNCHER = JOB_VARIABLE_PREFIX + "LAUNCHER";

  /** The launcher's port on the loopback address. */
  public static final String PORT = JOB_VARIABLE_PREFIX + "PORT";

  /** In hexadecimal. */
  public static final String SECRET = JOB_VARIABLE_PREFIX + "SECRET";

  /** The rank's share of the CPUs, as a little-endian mask in hexadecimal; empty for no binding. */
  public static final String CPUS = JOB_VARIABLE_PREFIX + "CPUS";

  private JobVariables() {}
}
