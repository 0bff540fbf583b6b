/** Collective algorithms, as plans of steps. */
@SuppressWarnings("module") // The modules that it exports to are built later.
module io.verbena.collectives {
  requires static org.jspecify;

  exports io.verbena.collectives to
      io.verbena.core;
}
