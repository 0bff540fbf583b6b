/** Tests on several ranks, with JUnit Jupiter. */
module io.verbena.testing {
  requires transitive io.verbena.api;
  requires io.verbena.launcher;
  requires io.verbena.spi;
  requires java.logging;
  requires java.management;
  requires transitive org.junit.jupiter.api;
  requires static org.jspecify;
  // Only ranks that are processes use it, and they run on the class path.
  requires static org.junit.platform.launcher;

  exports io.verbena.testing;

  opens io.verbena.testing to
      org.junit.platform.commons;
}
