/** The few system calls. */
@SuppressWarnings("module") // The modules that it exports to are built later.
module io.verbena.linux {
  requires jdk.net;
  requires static org.jspecify;

  exports io.verbena.linux to
      io.verbena.launcher,
      io.verbena.memreg,
      io.verbena.shm,
      io.verbena.tcp,
      io.verbena.ucx,
      io.verbena.verbs;
}
