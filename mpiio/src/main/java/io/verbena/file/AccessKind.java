package io.verbena.file;

/** The twelve calls of {@link FileAccess}. */
enum AccessKind {
  READ("read", Place.OWN_POINTER, false),
  WRITE("write", Place.OWN_POINTER, false),
  READ_AT("readAt", Place.OFFSET, false),
  WRITE_AT("writeAt", Place.OFFSET, false),
  READ_SHARED("readShared", Place.SHARED_POINTER, false),
  WRITE_SHARED("writeShared", Place.SHARED_POINTER, false),
  READ_ALL("readAll", Place.OWN_POINTER, true),
  WRITE_ALL("writeAll", Place.OWN_POINTER, true),
  READ_AT_ALL("readAtAll", Place.OFFSET, true),
  WRITE_AT_ALL("writeAtAll", Place.OFFSET, true),
  READ_ORDERED("readOrdered", Place.SHARED_POINTER, true),
  WRITE_ORDERED("writeOrdered", Place.SHARED_POINTER, true);

  enum Place {
    OFFSET,
    OWN_POINTER,
    SHARED_POINTER
  }

  final String call;
  final Place place;
  final boolean collective;
  final boolean writes;

  AccessKind(String call, Place place, boolean collective) {
    this.call = call;
    this.place = place;
    this.collective = collective;
    writes = call.startsWith("write");
  }
}
