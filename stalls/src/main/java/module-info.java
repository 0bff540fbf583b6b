/** Reports on jobs that do not move. */
@SuppressWarnings("module") // The modules that it exports to are built later.
module io.verbena.stalls {
  requires java.management;
  requires static org.jspecify;

  exports io.verbena.stalls to
      io.verbena.core,
      io.verbena.launcher,
      io.verbena.profile;
}
