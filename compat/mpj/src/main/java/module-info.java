/** The dialect of MPJ Express. */
module io.verbena.mpj {
  requires transitive io.verbena.api;
  requires static org.jspecify;

  exports mpi;
  exports mpjbuf;
  exports mpjdev;
  exports xdev;
}
