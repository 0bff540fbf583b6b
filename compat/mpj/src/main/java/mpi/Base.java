package mpi;

import io.verbena.Element;
import mpjbuf.Type;

/** What the elements of a datatype are. The order gives the codes of {@link Datatype#baseType}. */
@SuppressWarnings("ImmutableEnumChecker") // Neither kind of type ever changes.
enum Base {
  NULL(io.verbena.Datatype.BYTE, Void.class, Type.UNDEFINED),
  BYTE(io.verbena.Datatype.BYTE, byte[].class, Type.BYTE),
  CHAR(io.verbena.Datatype.CHAR, char[].class, Type.CHAR),
  SHORT(io.verbena.Datatype.SHORT, short[].class, Type.SHORT),
  BOOLEAN(io.verbena.Datatype.BOOLEAN, boolean[].class, Type.BOOLEAN),
  INT(io.verbena.Datatype.INT, int[].class, Type.INT),
  LONG(io.verbena.Datatype.LONG, long[].class, Type.LONG),
  FLOAT(io.verbena.Datatype.FLOAT, float[].class, Type.FLOAT),
  DOUBLE(io.verbena.Datatype.DOUBLE, double[].class, Type.DOUBLE),
  PACKED(io.verbena.Datatype.PACKED, byte[].class, Type.BYTE),
  LB(io.verbena.Datatype.BYTE, Void.class, Type.UNDEFINED),
  UB(io.verbena.Datatype.BYTE, Void.class, Type.UNDEFINED),
  /** Its datatypes describe an array of indices. */
  OBJECT(io.verbena.Datatype.INT, Object[].class, Type.OBJECT);

  final io.verbena.Datatype element;
  final Class<?> arrayClass;
  private final Type section;

  Base(io.verbena.Datatype element, Class<?> arrayClass, Type section) {
    this.element = element;
    this.arrayClass = arrayClass;
    this.section = section;
  }

  static Base of(Element element) {
    return valueOf(element.name());
  }

  Type section() {
    return section;
  }

  boolean isMarker() {
    return this == LB || this == UB;
  }

  @SuppressWarnings("EnumOrdinal")
  int code() {
    return isMarker() ? MPI.UNDEFINED : ordinal();
  }

  Datatype datatype() {
    return new BasicType(this);
  }
}
