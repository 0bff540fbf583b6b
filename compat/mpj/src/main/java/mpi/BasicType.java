package mpi;

/** A predefined datatype of one element, or a marker. Any thread may use it. */
public class BasicType extends Datatype {
  BasicType(Base base) {
    super(Layout.of(base));
  }
}
