/** What programs import. They require it through {@code io.verbena}. */
@SuppressWarnings("module") // The modules that it exports to are built later.
module io.verbena.api {
  requires static org.jspecify;

  exports io.verbena;
  exports io.verbena.layer;
  exports io.verbena.provider to
      io.verbena.core,
      io.verbena.file,
      io.verbena.objects,
      io.verbena.profile;

  uses io.verbena.provider.MpiProvider;
  uses io.verbena.provider.Profiler;
}
