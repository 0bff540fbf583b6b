package mpi;

import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.Reduction;
import io.verbena.UserOp;
import io.verbena.compat.mpj.Primitives;
import java.lang.reflect.Array;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** A predefined reduction, or one of the program's. Any thread may use it. */
public class Op {
  public int opCode;

  final io.verbena.@Nullable Op predefined;
  private final @Nullable User_function function;
  private final boolean commutes;

  Op(io.verbena.Op predefined, int opCode) {
    this.predefined = predefined;
    this.opCode = opCode;
    function = null;
    commutes = true;
  }

  public Op(User_function function, boolean commute) throws MPIException {
    this(function, commute, 0);
  }

  public Op(User_function function, boolean commute, int opCode) throws MPIException {
    this.function = function;
    this.opCode = opCode;
    commutes = commute;
    predefined = null;
  }

  static Op required(@Nullable Op op) {
    if (op == null) {
      throw new MpiException(ErrorKind.OP, "the operation is null");
    }
    return op;
  }

  private User_function function() {
    if (function == null) {
      throw new MpiException(
          ErrorKind.OP,
          predefined == null ? "the function is null" : predefined + " is not defined on OBJECT");
    }
    return function;
  }

  /** The type of Verbena's on which a predefined operation works. */
  io.verbena.Datatype operands(Datatype datatype) {
    boolean locates =
        predefined == io.verbena.Op.MAX_LOCATION || predefined == io.verbena.Op.MIN_LOCATION;
    return locates ? datatype.pairs() : datatype.type;
  }

  /** The function on {@code whole}, an item that is {@code count} of the program's. */
  Reduction onWhole(Datatype datatype, int count, io.verbena.Datatype whole) {
    User_function user = function();
    int origin = origin(datatype, whole);
    int length = length(datatype, whole);
    UserOp op =
        UserOp.of(
            (left, right, _, _) -> {
              Object in = Array.newInstance(datatype.arrayClass.getComponentType(), length);
              Object inOut = Array.newInstance(datatype.arrayClass.getComponentType(), length);
              Primitives.read(left, 0, in, 0, length);
              Primitives.read(right, 0, inOut, 0, length);
              user.Call(in, origin, inOut, origin, count, datatype);
              Primitives.write(inOut, 0, length, right, 0);
            });
    return commutes ? op.commutative() : op;
  }

  /** The function on objects, which it lays out as the model has them. */
  BinaryOperator<Object[]> onObjects(Slots model) {
    User_function user = function();
    Datatype datatype = model.datatype;
    int count = model.count;
    Class<?> component = model.component();
    io.verbena.Datatype whole = datatype.type.contiguous(count);
    int origin = origin(datatype, whole);
    int length = length(datatype, whole);
    return (lower, higher) -> {
      Object in = Array.newInstance(component, length);
      Object inOut = Array.newInstance(component, length);
      Slots.of(in, origin, count, datatype).store(lower);
      Slots result = Slots.of(inOut, origin, count, datatype);
      result.store(higher);
      user.Call(in, origin, inOut, origin, count, datatype);
      return result.load();
    };
  }

  /** The offset in the least array that holds an item. */
  private static int origin(Datatype datatype, io.verbena.Datatype item) {
    return datatype.layout.elements(Math.max(0, -item.trueLowerBound()));
  }

  private static int length(Datatype datatype, io.verbena.Datatype item) {
    return datatype.layout.elements(Math.max(0, item.trueLowerBound()) + item.trueExtent());
  }

  public void free() throws MPIException {}

  /** Programs call this to free it. It is empty, so the collector ignores it. */
  @Override
  @SuppressWarnings({"deprecation", "removal", "Finalize"})
  public void finalize() throws MPIException {}
}
