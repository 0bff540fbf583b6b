/** The shared-memory transport. */
module io.verbena.shm {
  requires io.verbena.linux;
  requires io.verbena.memreg;
  requires io.verbena.spi;
  requires static org.jspecify;

  provides io.verbena.spi.TransportProvider with
      io.verbena.shm.ShmProvider;
}
