module app {
  requires io.verbena;

  // For its private record.
  opens app;
}
