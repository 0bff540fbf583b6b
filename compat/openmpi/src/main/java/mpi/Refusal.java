package mpi;

import io.verbena.ErrorKind;
import io.verbena.MpiException;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A failure whose class is finer than an {@link ErrorKind}. */
final class Refusal extends MpiException {
  private static final long serialVersionUID = 1;

  private final int errorClass;

  Refusal(int errorClass, @Nullable String cause) {
    super(ErrorKind.ARGUMENT, String.valueOf(cause));
    this.errorClass = errorClass;
  }

  /** Of a handle that is null, or was freed. */
  static Refusal ofNull(int errorClass, String handle) {
    return new Refusal(errorClass, "the " + handle + " is null, or was freed");
  }

  /** Runs a call in which MPI has another class for failures of that kind. */
  static <T extends @Nullable Object> T renaming(ErrorKind kind, int errorClass, Supplier<T> call) {
    try {
      return call.get();
    } catch (MpiException e) {
      throw e.kind() == kind && !(e instanceof Refusal)
          ? new Refusal(errorClass, e.getMessage())
          : e;
    }
  }

  /** The first so many values of an argument, which may have more, or be null if none is needed. */
  static int[] first(int count, int @Nullable [] values, String name) {
    requireLength(count, values == null ? 0 : values.length, name);
    return values == null ? new int[0] : Arrays.copyOf(values, count);
  }

  static int[] all(int @Nullable [] values) {
    return values == null ? new int[0] : values;
  }

  static void requireLength(int needed, int length, String name) {
    if (needed < 0 || length < needed) {
      throw new Refusal(MPI.ERR_ARG, "it needs " + needed + " " + name + ", but has " + length);
    }
  }

  static int classOf(MpiException failure) {
    if (failure instanceof Refusal refusal) {
      return refusal.errorClass;
    }
    return switch (failure.kind()) {
      case BUFFER -> MPI.ERR_BUFFER;
      case COUNT -> MPI.ERR_COUNT;
      case TYPE -> MPI.ERR_TYPE;
      case TAG -> MPI.ERR_TAG;
      case RANK -> MPI.ERR_RANK;
      case ROOT -> MPI.ERR_ROOT;
      case REQUEST -> MPI.ERR_REQUEST;
      case OP -> MPI.ERR_OP;
      case TRUNCATE -> MPI.ERR_TRUNCATE;
      case RANGE -> MPI.ERR_DISP;
      case EPOCH -> MPI.ERR_RMA_SYNC;
      case WINDOW -> MPI.ERR_WIN;
      case COMMUNICATOR, REVOKED -> MPI.ERR_COMM;
      case TOPOLOGY -> MPI.ERR_TOPOLOGY;
      case MISMATCH -> MPI.ERR_NOT_SAME;
      case NO_SUCH_FILE -> MPI.ERR_NO_SUCH_FILE;
      case FILE_EXISTS -> MPI.ERR_FILE_EXISTS;
      case BAD_FILE -> MPI.ERR_BAD_FILE;
      case ACCESS -> MPI.ERR_ACCESS;
      case READ_ONLY -> MPI.ERR_READ_ONLY;
      case MODE -> MPI.ERR_AMODE;
      case NO_SPACE -> MPI.ERR_NO_SPACE;
      case QUOTA -> MPI.ERR_QUOTA;
      case UNSUPPORTED -> MPI.ERR_UNSUPPORTED_OPERATION;
      case IO -> MPI.ERR_IO;
      case ARGUMENT -> MPI.ERR_ARG;
      case SPAWN -> MPI.ERR_SPAWN;
      case PORT -> MPI.ERR_PORT;
      case NAME -> MPI.ERR_SERVICE;
      case NO_MEMORY -> MPI.ERR_NO_MEM;
      case PEER_LOST -> MPI.ERR_PROC_ABORTED;
      default -> MPI.ERR_OTHER;
    };
  }
}
