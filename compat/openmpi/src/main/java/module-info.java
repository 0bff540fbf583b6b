/** The dialect of Open MPI's Java bindings. */
module io.verbena.openmpi {
  requires transitive io.verbena.api;
  requires transitive io.verbena.file;
  requires static org.jspecify;

  exports mpi;
}
