/** Objects as bytes. */
@SuppressWarnings("module") // The modules that it exports to are built later.
module io.verbena.objects {
  requires io.verbena.api;
  requires static org.jspecify;

  exports io.verbena.objects to
      io.verbena.core;
}
