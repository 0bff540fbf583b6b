package mpi;

import io.verbena.Element;
import io.verbena.MpiException;
import io.verbena.Shape;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What one item of a buffer consists of. Sizes and bounds count base elements: those of the
 * primitive that the type was derived from, or bytes for a struct or a pair. Any thread may call.
 */
public final class Datatype implements Freeable, Cloneable {
  /** The primitive that sizes count. */
  final io.verbena.Datatype base;

  /** Whether items lie from displacement zero on, just as they are packed. */
  final boolean isDense;

  /** Whether byte order matters to it. */
  final boolean isWide;

  private final Labels labels = new Labels(Keyvals.OF_DATATYPES);
  private final boolean isPredefined;
  private io.verbena.@Nullable Datatype type;

  /** The same, from its commit on. */
  private io.verbena.@Nullable Datatype committed;

  /** A predefined one if it has a name. */
  Datatype(String name, io.verbena.@Nullable Datatype type, io.verbena.Datatype base) {
    this.type = type;
    this.base = base;
    labels.setName(name);
    isPredefined = !name.isEmpty();
    committed = isPredefined ? type : null;
    isDense =
        type != null
            && type.shapeOrigin() == 0
            && type.size() == type.extent()
            && type.shape() instanceof Shape.Run;
    isWide =
        type != null && (type.elementMask() & ~(Element.BYTE.mask() | Element.BOOLEAN.mask())) != 0;
  }

  static Datatype primitive(String name, io.verbena.Datatype type) {
    return new Datatype(name, type, type);
  }

  static Datatype onBytes(String name, io.verbena.Datatype type) {
    return new Datatype(name, type, io.verbena.Datatype.BYTE);
  }

  /** For a call that needs no commit. */
  static io.verbena.Datatype of(@Nullable Datatype handle) {
    io.verbena.Datatype type = handle == null ? null : handle.type;
    if (type == null) {
      throw Refusal.ofNull(MPI.ERR_TYPE, "datatype");
    }
    return type;
  }

  static io.verbena.Datatype committed(@Nullable Datatype handle) {
    io.verbena.Datatype type = handle == null ? null : handle.committed;
    if (type == null) {
      throw uncommitted(handle);
    }
    return type;
  }

  private static Refusal uncommitted(@Nullable Datatype handle) {
    return new Refusal(MPI.ERR_TYPE, of(handle) + " is not committed");
  }

  /** Another handle with this one's base, committed if this is. */
  Datatype like(io.verbena.Datatype other) {
    Datatype made = new Datatype("", other, base);
    made.committed = committed == null ? null : other;
    return made;
  }

  private static Datatype derived(io.verbena.Datatype type, Datatype from) {
    return new Datatype("", type, from.base);
  }

  public static Datatype createContiguous(int count, Datatype oldType) throws MPIException {
    try {
      return derived(of(oldType).contiguous(count), oldType);
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public static Datatype createVector(int count, int blockLength, int stride, Datatype oldType)
      throws MPIException {
    try {
      return derived(of(oldType).vector(count, length(blockLength), stride), oldType);
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  /** The stride counts bytes. */
  public static Datatype createHVector(int count, int blockLength, int stride, Datatype oldType)
      throws MPIException {
    try {
      return derived(of(oldType).byteVector(count, length(blockLength), stride), oldType);
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public static Datatype createIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
      throws MPIException {
    try {
      return derived(
          of(oldType).indexed(lengths(blockLengths), places(blockLengths, displacements)), oldType);
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  /** The displacements count bytes. */
  public static Datatype createHIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
      throws MPIException {
    try {
      return derived(
          of(oldType).byteIndexed(lengths(blockLengths), places(blockLengths, displacements)),
          oldType);
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  /** The displacements count bytes. */
  public static Datatype createStruct(int[] blockLengths, int[] displacements, Datatype[] types)
      throws MPIException {
    try {
      long[] lengths = lengths(blockLengths);
      Refusal.requireLength(lengths.length, types.length, "datatypes");
      io.verbena.Datatype[] parts =
          Arrays.stream(types, 0, lengths.length)
              .map(Datatype::of)
              .toArray(io.verbena.Datatype[]::new);
      return onBytes(
          "", io.verbena.Datatype.struct(lengths, places(blockLengths, displacements), parts));
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  /** The bounds count bytes. */
  public static Datatype createResized(Datatype oldType, int lb, int extent) throws MPIException {
    try {
      io.verbena.Datatype resized = of(oldType).resized(lb, extent);
      return oldType.like(resized);
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  private static int length(int blockLength) {
    if (blockLength < 0) {
      throw new Refusal(MPI.ERR_ARG, "a block length is negative: " + blockLength);
    }
    return blockLength;
  }

  private static long[] lengths(int[] blockLengths) {
    return Arrays.stream(Refusal.all(blockLengths)).mapToLong(Datatype::length).toArray();
  }

  private static long[] places(int[] blockLengths, int[] displacements) {
    return Arrays.stream(
            Refusal.first(Refusal.all(blockLengths).length, displacements, "displacements"))
        .asLongStream()
        .toArray();
  }

  public void commit() throws MPIException {
    try {
      committed = of(this);
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public Datatype dup() throws MPIException {
    try {
      Datatype made = like(of(this));
      labels.copyTo(made.labels);
      return made;
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  @Override
  public Datatype clone() {
    return Errors.unchecked(this::dup);
  }

  /** What was started or derived with it is not affected. */
  @Override
  public void free() throws MPIException {
    try {
      io.verbena.Datatype freed = of(this);
      if (isPredefined) {
        throw new Refusal(MPI.ERR_TYPE, freed + " is predefined, and cannot be freed");
      }
      type = null;
      committed = null;
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public boolean isNull() {
    return type == null;
  }

  /** So many bytes as base elements, or {@link MPI#UNDEFINED} if an int cannot hold that. */
  int inElements(long bytes) {
    long elements = bytes / base.size();
    return elements == (int) elements ? (int) elements : MPI.UNDEFINED;
  }

  public int getSize() throws MPIException {
    try {
      return inElements(of(this).size());
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public int getLb() throws MPIException {
    try {
      return inElements(of(this).lowerBound());
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public int getExtent() throws MPIException {
    try {
      return inElements(of(this).extent());
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public int getTrueLb() throws MPIException {
    try {
      return inElements(of(this).trueLowerBound());
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public int getTrueExtent() throws MPIException {
    try {
      return inElements(of(this).trueExtent());
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  private Labels labels() {
    of(this);
    return labels;
  }

  public String getName() throws MPIException {
    return isPredefined ? labels.name() : Errors.unowned().call(() -> labels().name());
  }

  public void setName(String name) throws MPIException {
    try {
      labels().setName(name);
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public static int createKeyval() throws MPIException {
    return Keyvals.OF_DATATYPES.create();
  }

  public static void freeKeyval(int keyval) throws MPIException {
    Keyvals.OF_DATATYPES.free(keyval);
  }

  public void setAttr(int keyval, @Nullable Object value) throws MPIException {
    try {
      labels().set(keyval, value);
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  /** Null if it is not set. */
  public @Nullable Object getAttr(int keyval) throws MPIException {
    try {
      return labels().get(keyval);
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public void deleteAttr(int keyval) throws MPIException {
    try {
      labels().delete(keyval);
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }
}
