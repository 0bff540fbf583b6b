/** What a transport or a process manager implements, and the settings. */
module io.verbena.spi {
  requires static org.jspecify;

  // To all, since test runners put the JUnit extension on the class path beside these modules.
  exports io.verbena.spi;

  uses io.verbena.spi.Lifelines.Provider;
  uses io.verbena.spi.TransportProvider;
}
