package mpi;

import static java.util.Objects.requireNonNull;

import io.verbena.MpiException;
import io.verbena.Reduction;
import io.verbena.UserOp;
import io.verbena.layer.Storages;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** A reduction: a predefined one, or the program's own. Any thread may call. */
public final class Op implements Freeable {
  /** What the operation comes to for one datatype in one byte order. */
  private record Binding(Datatype type, ByteOrder order, UserOp reduction) {}

  private final io.verbena.@Nullable Op predefined;
  private final boolean commutes;
  private @Nullable UserFunction function;
  private @Nullable Binding recent;

  public Op(UserFunction function, boolean commute) {
    this.function = function;
    predefined = null;
    commutes = commute;
  }

  Op(io.verbena.Op predefined) {
    this.predefined = predefined;
    commutes = true;
  }

  public boolean isCommutative() {
    return commutes;
  }

  public boolean isNull() {
    return predefined == null && function == null;
  }

  /** What was started with it is not affected. */
  @Override
  public void free() throws MPIException {
    try {
      if (function == null) {
        throw predefined == null
            ? Refusal.ofNull(MPI.ERR_OP, "operation")
            : new Refusal(MPI.ERR_OP, predefined + " is predefined, and cannot be freed");
      }
      function = null;
      recent = null;
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  /** The reduction of those buffers, of which one is null if this rank does not use it. */
  static Reduction of(
      @Nullable Op op, Datatype type, long count, @Nullable Object data, @Nullable Object result) {
    if (op == null || op.isNull()) {
      throw Refusal.ofNull(MPI.ERR_OP, "operation");
    }
    Datatype.committed(type);
    ByteOrder order = type.isWide && count != 0 ? orderOf(data, result) : ByteOrder.nativeOrder();
    return op.predefined != null && order.equals(ByteOrder.nativeOrder())
        ? suiting(op.predefined, type)
        : op.bind(type, order);
  }

  /** The operation of an access to a window, whose memory is in the machine's byte order. */
  static io.verbena.Op ofAccess(@Nullable Op op, Datatype type, @Nullable Object data) {
    if (op == null || op.predefined == null) {
      throw new Refusal(MPI.ERR_OP, "a window takes only the predefined operations");
    }
    io.verbena.Op chosen = op.predefined;
    if (type.isWide
        && !Storages.orderOf(data).equals(ByteOrder.nativeOrder())
        && chosen.isCommutative()) {
      throw new Refusal(
          MPI.ERR_TYPE,
          "a window cannot apply "
              + chosen
              + " to a buffer in "
              + Storages.orderOf(data)
              + " byte order");
    }
    return suiting(chosen, type);
  }

  private static ByteOrder orderOf(@Nullable Object data, @Nullable Object result) {
    ByteOrder order = Storages.orderOf(data != null ? data : result);
    if (data != null && result != null && !order.equals(Storages.orderOf(result))) {
      throw new Refusal(
          MPI.ERR_TYPE,
          "the data is in " + order + " byte order, but the result in " + Storages.orderOf(result));
    }
    return order;
  }

  /** Open MPI's booleans are bytes, so programs also use the operations of numbers on them. */
  private static io.verbena.Op suiting(io.verbena.Op op, Datatype type) {
    if (!type.base.equals(io.verbena.Datatype.BOOLEAN)) {
      return op;
    }
    return switch (op) {
      case MAX, SUM, BITWISE_OR -> io.verbena.Op.LOGICAL_OR;
      case MIN, PRODUCT, BITWISE_AND -> io.verbena.Op.LOGICAL_AND;
      case BITWISE_XOR -> io.verbena.Op.LOGICAL_XOR;
      default -> op;
    };
  }

  private UserOp bind(Datatype type, ByteOrder order) {
    Binding binding = recent;
    if (binding == null || !binding.type.equals(type) || !binding.order.equals(order)) {
      io.verbena.Datatype whole = Datatype.of(type);
      UserOp reduction =
          predefined != null
              ? UserOp.inOrder(predefined, whole.consistsOf(type.base) ? type.base : whole, order)
              : calling(requireNonNull(function), type, order);
      binding = new Binding(type, order, commutes ? reduction.commutative() : reduction);
      recent = binding;
    }
    return binding.reduction;
  }

  private static UserOp calling(UserFunction function, Datatype type, ByteOrder order) {
    return UserOp.of(
        (left, right, count, items) -> {
          // The program may free its handle while a reduction is in flight.
          Datatype handle = type.isNull() ? type.like(items) : type;
          try {
            function.call(
                view(left, count, items, order),
                view(right, count, items, order),
                (int) count,
                handle);
          } catch (MPIException e) {
            throw new IllegalStateException(e.getMessage(), e);
          }
        });
  }

  /** Whole extents, or as far as the data reaches if that is further. */
  private static ByteBuffer view(
      MemorySegment items, long count, io.verbena.Datatype type, ByteOrder order) {
    long last = Math.max(type.extent(), Math.max(0, type.trueLowerBound()) + type.trueExtent());
    long bytes = (count - 1) * type.extent() + last;
    return items.asSlice(0, Math.min(bytes, items.byteSize())).asByteBuffer().order(order);
  }
}
