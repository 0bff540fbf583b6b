package mpi;

import io.verbena.ErrorKind;
import io.verbena.MpiException;
import org.jspecify.annotations.Nullable;

/**
 * Elements of one kind at places in an array. Sizes, bounds and displacements count elements. Any
 * thread may use it.
 */
public abstract class Datatype implements Freeable {
  public int baseType;

  final Layout layout;

  // At hand, since every call reads them.
  final Base base;
  final io.verbena.Datatype type;
  final Class<?> arrayClass;
  final int size;
  final int extent;

  /** One past the index of an item's last element. */
  final int reach;

  /** The logarithm of an element's bytes. */
  final int shift;

  /** The index of each object of an item, once that is needed. */
  volatile int @Nullable [] places;

  Datatype(Layout layout) {
    this.layout = layout;
    base = layout.base();
    type = layout.type();
    arrayClass = base.arrayClass;
    baseType = base.code();
    size = layout.elements(type.size());
    extent = layout.elements(type.extent());
    reach = layout.elements(type.trueLowerBound() + type.trueExtent());
    shift = Long.numberOfTrailingZeros(layout.unit());
  }

  static Datatype required(@Nullable Datatype datatype) {
    if (datatype == null || datatype.base == Base.NULL) {
      throw new MpiException(ErrorKind.TYPE, "the datatype is null");
    }
    return datatype;
  }

  static Datatype checked(String call, @Nullable Datatype datatype) {
    try {
      return required(datatype);
    } catch (MpiException e) {
      throw Errors.of(call, e);
    }
  }

  static boolean isOfObjects(@Nullable Datatype datatype) {
    return datatype != null && datatype.base == Base.OBJECT;
  }

  /** The type on which MINLOC and MAXLOC find its pairs. */
  io.verbena.Datatype pairs() {
    return type;
  }

  final int itemsIn(int elements) {
    if (size == 1 || elements == 0) {
      return elements;
    }
    return size > 0 && elements % size == 0 ? elements / size : MPI.UNDEFINED;
  }

  public int getType() {
    return baseType;
  }

  /** The bytes of one item; zero for objects and packed data. */
  public int getByteSize() {
    return base == Base.OBJECT || base == Base.PACKED || base == Base.NULL ? 0 : size << shift;
  }

  public int Extent() throws MPIException {
    return extent;
  }

  public int Size() throws MPIException {
    return size;
  }

  public int Lb() throws MPIException {
    return layout.elements(type.lowerBound());
  }

  public int Ub() throws MPIException {
    return Lb() + extent;
  }

  /** Not needed: a datatype is ready when it is made. */
  public void Commit() throws MPIException {}

  @Override
  public void free() {}

  /** Programs call this to free it. It is empty, so the collector ignores it. */
  @Override
  @SuppressWarnings({"deprecation", "removal", "Finalize"})
  public void finalize() throws MPIException {}

  public static Datatype Contiguous(int count, Datatype oldtype) throws MPIException {
    return new Contiguous(count, oldtype);
  }

  public static Datatype Vector(int count, int blocklength, int stride, Datatype oldtype)
      throws MPIException {
    return new Vector(count, blocklength, stride, oldtype, false);
  }

  /** The stride counts elements, and not extents of the old type. */
  public static Datatype Hvector(int count, int blocklength, int stride, Datatype oldtype)
      throws MPIException {
    return new Vector(count, blocklength, stride, oldtype, true);
  }

  public static Datatype Indexed(int[] blocklengths, int[] displacements, Datatype oldtype)
      throws MPIException {
    return new Indexed(blocklengths, displacements, oldtype, false);
  }

  /** The displacements count elements, and not extents of the old type. */
  public static Datatype Hindexed(int[] blocklengths, int[] displacements, Datatype oldtype)
      throws MPIException {
    return new Indexed(blocklengths, displacements, oldtype, true);
  }

  /** All types but {@link MPI#LB} and {@link MPI#UB} must have the same kind of element. */
  public static Datatype Struct(int[] blocklengths, int[] displacements, Datatype[] types)
      throws MPIException {
    return new Struct(blocklengths, displacements, types);
  }
}
