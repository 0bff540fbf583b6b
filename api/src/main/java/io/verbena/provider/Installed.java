package io.verbena.provider;

import java.util.Iterator;
import java.util.ServiceLoader;

/** Finds the implementation, once. Any thread may use it. */
public final class Installed {
  /** The first that {@link ServiceLoader} finds, as a profiler has it called. */
  public static final MpiProvider PROVIDER = Profiler.CURRENT.watch(find());

  private Installed() {}

  private static MpiProvider find() {
    Iterator<MpiProvider> found =
        ServiceLoader.load(MpiProvider.class, Installed.class.getClassLoader()).iterator();
    if (!found.hasNext()) {
      throw new LinkageError(
          "Verbena's API is here without its implementation: depend on io.verbena:verbena, and"
              + " keep the files of META-INF/services in a fat jar, as the Shade plugin's"
              + " ServicesResourceTransformer does");
    }
    return found.next();
  }
}
