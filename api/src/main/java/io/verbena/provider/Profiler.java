package io.verbena.provider;

import java.util.ServiceLoader;

/**
 * What watches a program's calls. This class itself does nothing, and as {@link #CURRENT} is a
 * constant, its calls then compile to nothing. Any thread may call.
 */
public class Profiler {
  /** Set by {@code verbena run --profile}: the folder for this rank's recording. */
  public static final String FOLDER_VARIABLE = "VERBENA_JOB_PROFILE";

  /** The JDK sets it once a flight recording runs, so asking loads none of the recorder. */
  private static final String RECORDER_PROPERTY = "jdk.jfr.repository";

  /** This process's, for good. */
  public static final Profiler CURRENT =
      System.getenv(FOLDER_VARIABLE) == null && System.getProperty(RECORDER_PROPERTY) == null
          ? new Profiler()
          : ServiceLoader.load(Profiler.class, Profiler.class.getClassLoader())
              .findFirst()
              .orElseGet(Profiler::new);

  protected Profiler() {}

  /** Gives the provider that the program is to call. */
  public MpiProvider watch(MpiProvider provider) {
    return provider;
  }

  /** Until it {@link #leaveFile leaves}, this thread is in that method of a file, and no other. */
  public void enterFile(String method) {}

  public void leaveFile() {}

  /** The call that this thread is in has encoded an object, or accesses a file, of that size. */
  public void carry(long bytes) {}
}
