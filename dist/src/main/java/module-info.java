/**
 * MPI for Java: the one module that a program requires. The engine and its transports are service
 * providers, so they need only be on the module path.
 */
module io.verbena {
  requires transitive io.verbena.api;
  requires transitive io.verbena.file;
}
