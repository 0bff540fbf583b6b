package io.verbena.launcher.rank;

import static io.verbena.spi.Settings.JOB_VARIABLE_PREFIX;

/** The environment variables in which the launcher tells a rank its place. Constants only. */
public final class JobVariables {
  /** Marks every process of the job on one host, also those that ranks start. It is not secret. */
  public static final String ID = JOB_VARIABLE_PREFIX + "ID";

  public static final String RANK = JOB_VARIABLE_PREFIX + "RANK";
  public static final String SIZE = JOB_VARIABLE_PREFIX + "SIZE";

  /** The index of the rank's program. */
  public static final String PROGRAM = JOB_VARIABLE_PREFIX + "PROGRAM";

  /** How many ranks the job's hosts have room for. */
  public static final String SLOTS = JOB_VARIABLE_PREFIX + "SLOTS";

  /** How many hosts have ranks. */
  public static final String HOSTS = JOB_VARIABLE_PREFIX + "HOSTS";

  /** Only under {@code --debug}: the rank that a debugger may stop. */
  public static final String DEBUGGED = JOB_VARIABLE_PREFIX + "DEBUGGED";

  /** Only in a spawned job: the name of the port at which its parents wait. */
  public static final String PARENT = JOB_VARIABLE_PREFIX + "PARENT";

  /** The id of the process that starts this host's ranks: the launcher, or its agent. */
  public static final String LAUNCHER = JOB_VARIABLE_PREFIX + "LAUNCHER";

  /** That process's port on the loopback address. */
  public static final String PORT = JOB_VARIABLE_PREFIX + "PORT";

  /** In hexadecimal. */
  public static final String SECRET = JOB_VARIABLE_PREFIX + "SECRET";

  /** The rank's share of the CPUs, as a little-endian mask in hexadecimal; empty for no binding. */
  public static final String CPUS = JOB_VARIABLE_PREFIX + "CPUS";

  /** Only in a profiled job. For a rank, it names the folder for its flight recordings. */
  public static final String PROFILE = JOB_VARIABLE_PREFIX + "PROFILE";

  private JobVariables() {}
}
