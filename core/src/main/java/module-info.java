/** Matching, protocols, packing, windows and progress. */
@SuppressWarnings("requires-automatic") // Agrona has no descriptor.
module io.verbena.core {
  requires io.verbena.api;
  requires io.verbena.collectives;
  requires io.verbena.memreg;
  requires io.verbena.objects;
  requires io.verbena.spi;
  requires io.verbena.stalls;
  requires org.agrona;
  requires static org.jspecify;

  // Ranks that join send each other records.
  opens io.verbena.core to
      io.verbena.objects;

  uses io.verbena.spi.Ports;
  uses io.verbena.spi.ProcessManager.Provider;
  uses io.verbena.spi.Spawner;

  provides io.verbena.provider.MpiProvider with
      io.verbena.core.CoreProvider;
}
