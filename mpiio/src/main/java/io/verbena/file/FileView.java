package io.verbena.file;

import static java.util.Objects.requireNonNull;

import io.verbena.Datatype;

/**
 * The part of a file that a rank sees: copies of the file type, end to end from the displacement
 * on, without their gaps. {@link ParallelFile#setView} checks it. Immutable: any thread may use it.
 *
 * @param displacement in bytes from the start of the file, or {@link #CURRENT}
 * @param elementType what offsets and pointers count; MPI's etype
 * @param fileType whole items of the element type, in rising order. They may overlap only in a file
 *     that is {@link FileMode#READ_ONLY}.
 */
public record FileView(
    long displacement, Datatype elementType, Datatype fileType, Representation representation) {
  /** As a displacement: where the shared pointer is when the view is set. */
  public static final long CURRENT = Long.MIN_VALUE;

  /** The whole file as bytes, which is how it is opened. */
  public static final FileView BYTES = new FileView(0, Datatype.BYTE, Datatype.BYTE);

  public FileView {
    requireNonNull(elementType, "elementType");
    requireNonNull(fileType, "fileType");
    requireNonNull(representation, "representation");
  }

  /** A view in the native representation. */
  public FileView(long displacement, Datatype elementType, Datatype fileType) {
    this(displacement, elementType, fileType, Representation.NATIVE);
  }
}
