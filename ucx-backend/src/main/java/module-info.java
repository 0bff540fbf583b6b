/** The transport over UCX. Without jucx it is unavailable, and the others go on. */
@SuppressWarnings("requires-automatic") // jucx has no descriptor.
module io.verbena.ucx {
  requires io.verbena.linux;
  requires io.verbena.memreg;
  requires io.verbena.spi;
  requires static jucx;
  requires static org.jspecify;

  provides io.verbena.spi.TransportProvider with
      io.verbena.ucx.UcxProvider;
}
