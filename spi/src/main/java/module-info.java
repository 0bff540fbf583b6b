/** What a transport or a process manager implements, and the settings. */
@SuppressWarnings("module") // The modules that it exports to are built later.
module io.verbena.spi {
  requires static org.jspecify;

  exports io.verbena.spi to
      io.verbena.core,
      io.verbena.launcher,
      io.verbena.memreg,
      io.verbena.shm,
      io.verbena.tcp,
      io.verbena.testing,
      io.verbena.ucx,
      io.verbena.verbs;

  uses io.verbena.spi.Lifelines.Provider;
  uses io.verbena.spi.Transport.Provider;
}
