package io.verbena.launcher.options;

import java.util.EnumSet;

/**
 * The options of a job that are not settings, by the names that they have in Open MPI, MPICH and
 * Intel MPI. A name of several letters may be typed with one dash or two. Any thread may use it.
 */
public enum Flag {
  RANKS("-n --np", "N", "The number of ranks. Default: one for each slot or core; 2 for bench."),
  CLASS_PATH("-cp -classpath --class-path", "PATH", "The class path. Verbena adds itself."),
  API("--api", "openmpi|mpj|none", "Which package mpi to use. Default: openmpi."),
  HOST("-H --host", "LIST", "Hosts, as in a:8,b:8."),
  HOSTS("--hosts", "LIST", "The same, by Hydra's rules."),
  HOST_FILE("--hostfile", "FILE", "A file of hosts."),
  MACHINE_FILE("-f --machinefile", "FILE", "The same, by Hydra's rules."),
  RANKS_PER_HOST("-N --npernode", "N", "Gives each host N ranks at most."),
  SLOTS_PER_HOST("--ppn --perhost", "N", "Gives each host N ranks in its turn."),
  ONE_PER_HOST("--pernode", "", "The same as -N 1."),
  MAP_BY("--map-by", "slot|node", "Fills each host before the next, or takes them in turn."),
  BIND_TO("--bind-to", "core|none", "The same as --bind."),
  EXPORT("-x", "NAME[=VALUE]", "Sets a variable for the ranks, or passes it on."),
  JOB_VARIABLE("--genv", "NAME VALUE", "Sets a variable for all programs."),
  PROGRAM_VARIABLE("--env", "NAME VALUE", "Sets a variable for one program."),
  FOLDER("--wdir --wd", "FOLDER", "The ranks' working folder."),
  TAG_OUTPUT("--tag-output", "", "Starts each line with its rank and stream."),
  PREPEND_RANK("-l --prepend-rank", "", "Starts each line with its rank."),
  INPUT("--stdin", "RANK|none", "Who reads standard input. Default: 0."),
  TIMEOUT("--timeout", "SECONDS", "Ends the job after that time."),
  DEBUG("--debug", "RANK", "Has that rank wait for a debugger, on its loopback address."),
  PROFILE("--profile", "FILE.html", "Writes a page on the job's calls, waits and traffic."),
  DRY_RUN("--dry-run", "", "Prints where each rank would run."),
  ONE_PROGRAM("--one-program", "", "Makes a lone colon an argument like any other."),
  NEEDLESS("--oversubscribe --allow-run-as-root", "", "Change nothing: both are always allowed."),
  COMPONENT("--mca --gmca --prtemca --pmixmca", "NAME VALUE", "Are ignored, with a note.");

  private final String names;
  private final String label;
  private final String description;

  Flag(String names, String label, String description) {
    this.names = names;
    this.label = label;
    this.description = description;
  }

  String[] names() {
    return names.split(" ", -1);
  }

  String label() {
    return label;
  }

  /** How many words follow it. */
  int arity() {
    return label.isEmpty() ? 0 : label.split(" ", -1).length;
  }

  /** The others are about a user's program, and {@code bench} has an {@code --api} of its own. */
  boolean suitsBench() {
    return !EnumSet.of(CLASS_PATH, API, INPUT, ONE_PROGRAM, DEBUG, PROFILE).contains(this);
  }

  String description() {
    return description;
  }

  @Override
  public String toString() {
    return names()[0];
  }
}
