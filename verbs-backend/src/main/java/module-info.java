/** The transport over libibverbs. */
module io.verbena.verbs {
  requires io.verbena.linux;
  requires io.verbena.memreg;
  requires io.verbena.spi;
  requires static org.jspecify;

  provides io.verbena.spi.TransportProvider with
      io.verbena.verbs.VerbsProvider;
}
