/** Parallel files. Programs require it through {@code io.verbena}. */
module io.verbena.file {
  requires transitive io.verbena.api;
  requires static org.jspecify;

  exports io.verbena.file;
}
