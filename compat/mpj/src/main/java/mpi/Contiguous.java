package mpi;

/** See {@link Datatype#Contiguous}. Any thread may use it. */
public class Contiguous extends Datatype {
  private final io.verbena.Datatype pairs;

  Contiguous(int count, Datatype oldtype) {
    super(Errors.call("Contiguous", () -> Layout.contiguous(count, oldtype)));
    pairs = type;
  }

  /** A predefined pair. */
  Contiguous(Base base, io.verbena.Datatype pairs) {
    super(new Layout(base, base.element.contiguous(2), false, false));
    this.pairs = pairs;
  }

  @Override
  io.verbena.Datatype pairs() {
    return pairs;
  }
}
