package mpi;

import io.verbena.Communicator;
import io.verbena.MpiException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The start and end of a program of MPJ Express, and its constants. Any thread may call. */
public class MPI {
  public static final boolean DEBUG = true;
  public static final int NUM_OF_PROCESSORS = Runtime.getRuntime().availableProcessors();

  /** Has no effect: Verbena chooses its algorithms itself. */
  public static boolean isOldSelected;

  /** Null until {@link #Init}. */
  @SuppressWarnings("NullAway.Init")
  public static Intracomm COMM_WORLD;

  @SuppressWarnings("NullAway.Init")
  public static Comm COMM_SELF;

  public static final int UNDEFINED = -1;
  public static final int ANY_SOURCE = -2;
  public static final int ANY_TAG = -2;

  /** The original's is -3, but its shifts give -1 past an edge, and programs test for either. */
  public static final int PROC_NULL = -1;

  public static final int THREAD_SINGLE = 1;
  public static final int THREAD_FUNNELED = 2;
  public static final int THREAD_SERIALIZED = 3;
  public static final int THREAD_MULTIPLE = 4;

  public static final int BSEND_OVERHEAD = 0;
  public static final int SEND_OVERHEAD = 0;
  public static final int RECV_OVERHEAD = 0;

  public static final int IDENT = 0;
  public static final int SIMILAR = 1;
  public static final int UNEQUAL = 2;
  public static final int CONGRUENT = 3;

  public static final int GRAPH = 1;
  public static final int CART = 2;

  public static final int TAG_UB = 0;
  public static final int HOST = 1;
  public static final int IO = 2;

  public static final Datatype NULL = Base.NULL.datatype();
  public static final Datatype BYTE = Base.BYTE.datatype();
  public static final Datatype CHAR = Base.CHAR.datatype();
  public static final Datatype SHORT = Base.SHORT.datatype();
  public static final Datatype BOOLEAN = Base.BOOLEAN.datatype();
  public static final Datatype INT = Base.INT.datatype();
  public static final Datatype LONG = Base.LONG.datatype();
  public static final Datatype FLOAT = Base.FLOAT.datatype();
  public static final Datatype DOUBLE = Base.DOUBLE.datatype();
  public static final Datatype PACKED = Base.PACKED.datatype();
  public static final Datatype LB = Base.LB.datatype();
  public static final Datatype UB = Base.UB.datatype();
  public static final Datatype OBJECT = Base.OBJECT.datatype();

  public static final Datatype SHORT2 = new Contiguous(Base.SHORT, io.verbena.Datatype.SHORT_SHORT);
  public static final Datatype INT2 = new Contiguous(Base.INT, io.verbena.Datatype.INT_INT);
  public static final Datatype LONG2 = new Contiguous(Base.LONG, io.verbena.Datatype.LONG_LONG);
  public static final Datatype FLOAT2 = new Contiguous(Base.FLOAT, io.verbena.Datatype.FLOAT_FLOAT);
  public static final Datatype DOUBLE2 =
      new Contiguous(Base.DOUBLE, io.verbena.Datatype.DOUBLE_DOUBLE);

  public static final Op MAX = new Op(io.verbena.Op.MAX, 1);
  public static final Op MIN = new Op(io.verbena.Op.MIN, 2);
  public static final Op SUM = new Op(io.verbena.Op.SUM, 3);
  public static final Op PROD = new Op(io.verbena.Op.PRODUCT, 4);
  public static final Op LAND = new Op(io.verbena.Op.LOGICAL_AND, 5);
  public static final Op BAND = new Op(io.verbena.Op.BITWISE_AND, 6);
  public static final Op LOR = new Op(io.verbena.Op.LOGICAL_OR, 7);
  public static final Op BOR = new Op(io.verbena.Op.BITWISE_OR, 8);
  public static final Op LXOR = new Op(io.verbena.Op.LOGICAL_XOR, 9);
  public static final Op BXOR = new Op(io.verbena.Op.BITWISE_XOR, 10);
  public static final Op MAXLOC = new Op(io.verbena.Op.MAX_LOCATION, 11);
  public static final Op MINLOC = new Op(io.verbena.Op.MIN_LOCATION, 12);

  public static final Errhandler ERRORS_ARE_FATAL = new Errhandler();
  public static final Errhandler ERRORS_RETURN = new Errhandler();

  public static final Status EMPTY_STATUS = Status.empty();
  public static final Request REQUEST_NULL = new Request();
  public static final Group GROUP_EMPTY = new Group(io.verbena.Group.empty());
  public static final Group GROUP_NULL = new Group(null);
  public static final Comm COMM_NULL = new Comm(GROUP_NULL);

  private static final int LAUNCHER_ARGUMENTS = 3;
  private static final Set<String> DEVICES =
      Set.of("smpdev", "niodev", "hybdev", "mxdev", "native");

  public MPI() {}

  /** Gives the program's own arguments: those after the launcher's three, if it has put any. */
  public static String[] Init(String @Nullable [] args) throws MPIException {
    try {
      Communicator world = Session.begin();
      if (COMM_WORLD == null) {
        COMM_WORLD = new Intracomm(world);
        COMM_SELF = new Intracomm(world.self());
      } else {
        COMM_WORLD.reopen(world);
        COMM_SELF.reopen(world.self());
      }
    } catch (MpiException e) {
      throw Errors.of("Init", e);
    }
    if (args == null) {
      return new String[0];
    }
    boolean isLaunched =
        args.length >= LAUNCHER_ARGUMENTS
            && DEVICES.contains(String.valueOf(args[LAUNCHER_ARGUMENTS - 1]));
    return Arrays.copyOfRange(args, isLaunched ? LAUNCHER_ARGUMENTS : 0, args.length);
  }

  /** As {@link #Init}. The level is always {@link #THREAD_MULTIPLE}. */
  public static String[] initThread(int required, int argc, String[] args) {
    return Init(args);
  }

  public static int queryThread() {
    return THREAD_MULTIPLE;
  }

  public static boolean isMainThread() {
    return Session.isMainThread();
  }

  /** Waits for all ranks. {@link #Init} may follow. */
  public static void Finalize() throws MPIException {
    try {
      Session.end();
    } catch (MpiException e) {
      throw Errors.of("Finalize", e);
    }
    COMM_WORLD.reopen(null);
    COMM_SELF.reopen(null);
  }

  /** Whether this is between {@link #Init} and {@link #Finalize}. */
  public static boolean Initialized() throws MPIException {
    return Session.isRunning();
  }

  /** Not needed: Verbena keeps buffered messages in memory of its own. */
  public static void Buffer_attach(ByteBuffer buffer) throws MPIException {}

  /** The form of mpiJava 1.2. */
  public static void Buffer_attach(byte[] buffer) throws MPIException {}

  /** Returns at once, since no message lies in the attached buffer. */
  public static void Buffer_detach() throws MPIException {}

  public static String Get_processor_name() throws MPIException {
    try {
      return Session.job().hostName();
    } catch (MpiException e) {
      throw Errors.of("Get_processor_name", e);
    }
  }

  /** For all calls of this rank. At first a failed call throws. */
  @SuppressWarnings("ReferenceEquality")
  public static void Errorhandler_set(@Nullable Errhandler errhandler) throws MPIException {
    Errors.areFatal = errhandler == ERRORS_ARE_FATAL;
  }

  public static Errhandler Errorhandler_get() throws MPIException {
    return Errors.areFatal ? ERRORS_ARE_FATAL : ERRORS_RETURN;
  }

  /** Seconds since some moment in the past. */
  public static double Wtime() throws MPIException {
    return (double) System.nanoTime() / 1e9;
  }

  public static double Wtick() throws MPIException {
    return 1e-9;
  }
}
