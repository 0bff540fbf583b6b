/** The TCP transport. */
module io.verbena.tcp {
  requires io.verbena.linux;
  requires io.verbena.spi;
  requires jdk.net;
  requires static org.jspecify;

  provides io.verbena.spi.Lifelines.Provider with
      io.verbena.tcp.TcpLifelines;
  provides io.verbena.spi.Ports with
      io.verbena.tcp.TcpPorts;
  provides io.verbena.spi.TransportProvider with
      io.verbena.tcp.TcpProvider;
}
