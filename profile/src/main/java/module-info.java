/** A rank's calls as events of the JDK's flight recorder. */
module io.verbena.profile {
  requires io.verbena.api;
  requires io.verbena.stalls;
  requires static jdk.jfr;
  requires static org.jspecify;

  provides io.verbena.provider.Profiler with
      io.verbena.profile.FlightProfiler;
}
