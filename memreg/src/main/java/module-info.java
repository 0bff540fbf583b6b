/** Arenas and pools of off-heap memory. */
@SuppressWarnings("module") // The modules that it exports to are built later.
module io.verbena.memreg {
  requires io.verbena.linux;
  requires io.verbena.spi;
  requires jdk.management;
  requires static org.jspecify;

  exports io.verbena.memreg to
      io.verbena.core,
      io.verbena.shm,
      io.verbena.ucx,
      io.verbena.verbs;
}
