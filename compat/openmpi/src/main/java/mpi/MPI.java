package mpi;

import io.verbena.Communicator;
import io.verbena.Mpi;
import io.verbena.MpiException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The start and end of a job, MPI's constants, and buffers. Any thread may call.
 *
 * <p>As in Open MPI, no field here is a compile-time constant, so no class file holds its value.
 */
public final class MPI {
  public static final Errhandler ERRORS_ARE_FATAL = new Errhandler(true);
  public static final Errhandler ERRORS_ABORT = new Errhandler(true);
  public static final Errhandler ERRORS_RETURN = new Errhandler(false);

  public static final Intracomm COMM_WORLD = Intracomm.predefined("MPI_COMM_WORLD");
  public static final Intracomm COMM_SELF = Intracomm.predefined("MPI_COMM_SELF");
  public static final Group GROUP_EMPTY = new Group(io.verbena.Group.empty());
  public static final Request REQUEST_NULL = new Request(null, COMM_WORLD.errors);
  public static final Info INFO_ENV = new Info(null);
  public static final Info INFO_NULL = new Info(null);

  public static final Datatype DATATYPE_NULL =
      new Datatype("MPI_DATATYPE_NULL", null, io.verbena.Datatype.BYTE);
  public static final Datatype BYTE =
      Datatype.primitive("MPI_UINT8_T", io.verbena.Datatype.UNSIGNED_BYTE);
  public static final Datatype CHAR = Datatype.primitive("MPI_UINT16_T", io.verbena.Datatype.CHAR);
  public static final Datatype SHORT = Datatype.primitive("MPI_INT16_T", io.verbena.Datatype.SHORT);
  public static final Datatype BOOLEAN =
      Datatype.primitive("MPI_UINT8_T", io.verbena.Datatype.BOOLEAN);
  public static final Datatype INT = Datatype.primitive("MPI_INT32_T", io.verbena.Datatype.INT);
  public static final Datatype LONG = Datatype.primitive("MPI_INT64_T", io.verbena.Datatype.LONG);
  public static final Datatype FLOAT = Datatype.primitive("MPI_FLOAT", io.verbena.Datatype.FLOAT);
  public static final Datatype DOUBLE =
      Datatype.primitive("MPI_DOUBLE", io.verbena.Datatype.DOUBLE);
  public static final Datatype PACKED = Datatype.onBytes("MPI_PACKED", io.verbena.Datatype.PACKED);
  public static final Datatype FLOAT_COMPLEX =
      new Datatype(
          "MPI_C_FLOAT_COMPLEX", io.verbena.Datatype.FLOAT_COMPLEX, io.verbena.Datatype.FLOAT);
  public static final Datatype DOUBLE_COMPLEX =
      new Datatype(
          "MPI_C_DOUBLE_COMPLEX", io.verbena.Datatype.DOUBLE_COMPLEX, io.verbena.Datatype.DOUBLE);
  public static final Datatype INT2 = Datatype.onBytes("MPI_2INT", io.verbena.Datatype.INT_INT);
  public static final Datatype SHORT_INT =
      Datatype.onBytes("MPI_SHORT_INT", io.verbena.Datatype.SHORT_INT);
  public static final Datatype LONG_INT =
      Datatype.onBytes("MPI_LONG_INT", io.verbena.Datatype.LONG_INT);
  public static final Datatype FLOAT_INT =
      Datatype.onBytes("MPI_FLOAT_INT", io.verbena.Datatype.FLOAT_INT);
  public static final Datatype DOUBLE_INT =
      Datatype.onBytes("MPI_DOUBLE_INT", io.verbena.Datatype.DOUBLE_INT);

  public static final Int2 int2 = new Int2(INT2);
  public static final ShortInt shortInt = new ShortInt(SHORT_INT);
  public static final LongInt longInt = new LongInt(LONG_INT);
  public static final FloatInt floatInt = new FloatInt(FLOAT_INT);
  public static final DoubleInt doubleInt = new DoubleInt(DOUBLE_INT);

  public static final Op MAX = new Op(io.verbena.Op.MAX);
  public static final Op MIN = new Op(io.verbena.Op.MIN);
  public static final Op SUM = new Op(io.verbena.Op.SUM);
  public static final Op PROD = new Op(io.verbena.Op.PRODUCT);
  public static final Op LAND = new Op(io.verbena.Op.LOGICAL_AND);
  public static final Op BAND = new Op(io.verbena.Op.BITWISE_AND);
  public static final Op LOR = new Op(io.verbena.Op.LOGICAL_OR);
  public static final Op BOR = new Op(io.verbena.Op.BITWISE_OR);
  public static final Op LXOR = new Op(io.verbena.Op.LOGICAL_XOR);
  public static final Op BXOR = new Op(io.verbena.Op.BITWISE_XOR);
  public static final Op REPLACE = new Op(io.verbena.Op.REPLACE);
  public static final Op NO_OP = new Op(io.verbena.Op.NO_OP);
  public static final Op MINLOC = new Op(io.verbena.Op.MIN_LOCATION);
  public static final Op MAXLOC = new Op(io.verbena.Op.MAX_LOCATION);

  public static final int ANY_SOURCE = of(Communicator.ANY_SOURCE);
  public static final int ANY_TAG = of(Communicator.ANY_TAG);
  public static final int PROC_NULL = of(Communicator.NULL_RANK);
  public static final int ROOT = of(Communicator.ROOT);
  public static final int UNDEFINED = of(Communicator.UNDEFINED);

  public static final int VERSION = of(3);
  public static final int SUBVERSION = of(1);

  public static final int THREAD_SINGLE = of(0);
  public static final int THREAD_FUNNELED = of(1);
  public static final int THREAD_SERIALIZED = of(2);
  public static final int THREAD_MULTIPLE = of(3);

  public static final int CART = of(1);
  public static final int GRAPH = of(2);
  public static final int DIST_GRAPH = of(3);

  public static final int IDENT = of(0);
  public static final int CONGRUENT = of(1);
  public static final int SIMILAR = of(2);
  public static final int UNEQUAL = of(3);

  public static final int KEYVAL_INVALID = of(-1);
  public static final int TAG_UB = of(0);
  public static final int HOST = of(1);
  public static final int IO = of(2);
  public static final int WTIME_IS_GLOBAL = of(3);
  public static final int APPNUM = of(4);
  public static final int LASTUSEDCODE = of(5);
  public static final int UNIVERSE_SIZE = of(6);
  public static final int WIN_BASE = of(7);
  public static final int WIN_SIZE = of(8);
  public static final int WIN_DISP_UNIT = of(9);

  public static final int BSEND_OVERHEAD = of(128);
  public static final int MAX_OBJECT_NAME = of(64);
  public static final int MAX_PORT_NAME = of(1024);
  public static final int MAX_DATAREP_STRING = of(128);
  public static final int MAX_INFO_KEY = of(255);
  public static final int MAX_INFO_VAL = of(4096);

  public static final int ORDER_C = of(0);
  public static final int ORDER_FORTRAN = of(1);
  public static final int DISTRIBUTE_BLOCK = of(0);
  public static final int DISTRIBUTE_CYCLIC = of(1);
  public static final int DISTRIBUTE_NONE = of(2);
  public static final int DISTRIBUTE_DFLT_DARG = of(-1);

  public static final int MODE_CREATE = of(1);
  public static final int MODE_RDONLY = of(2);
  public static final int MODE_WRONLY = of(4);
  public static final int MODE_RDWR = of(8);
  public static final int MODE_DELETE_ON_CLOSE = of(16);
  public static final int MODE_UNIQUE_OPEN = of(32);
  public static final int MODE_EXCL = of(64);
  public static final int MODE_APPEND = of(128);
  public static final int MODE_SEQUENTIAL = of(256);
  public static final int DISPLACEMENT_CURRENT = of(-54278278);
  public static final int SEEK_SET = of(600);
  public static final int SEEK_CUR = of(602);
  public static final int SEEK_END = of(604);

  public static final int MODE_NOCHECK = of(1);
  public static final int MODE_NOPRECEDE = of(2);
  public static final int MODE_NOPUT = of(4);
  public static final int MODE_NOSTORE = of(8);
  public static final int MODE_NOSUCCEED = of(16);
  public static final int LOCK_EXCLUSIVE = of(1);
  public static final int LOCK_SHARED = of(2);

  public static final int SUCCESS = of(0);
  public static final int ERR_BUFFER = of(1);
  public static final int ERR_COUNT = of(2);
  public static final int ERR_TYPE = of(3);
  public static final int ERR_TAG = of(4);
  public static final int ERR_COMM = of(5);
  public static final int ERR_RANK = of(6);
  public static final int ERR_REQUEST = of(7);
  public static final int ERR_ROOT = of(8);
  public static final int ERR_GROUP = of(9);
  public static final int ERR_OP = of(10);
  public static final int ERR_TOPOLOGY = of(11);
  public static final int ERR_DIMS = of(12);
  public static final int ERR_ARG = of(13);
  public static final int ERR_UNKNOWN = of(14);
  public static final int ERR_TRUNCATE = of(15);
  public static final int ERR_OTHER = of(16);
  public static final int ERR_INTERN = of(17);
  public static final int ERR_IN_STATUS = of(18);
  public static final int ERR_PENDING = of(19);
  public static final int ERR_ACCESS = of(20);
  public static final int ERR_AMODE = of(21);
  public static final int ERR_ASSERT = of(22);
  public static final int ERR_BAD_FILE = of(23);
  public static final int ERR_BASE = of(24);
  public static final int ERR_CONVERSION = of(25);
  public static final int ERR_DISP = of(26);
  public static final int ERR_DUP_DATAREP = of(27);
  public static final int ERR_FILE_EXISTS = of(28);
  public static final int ERR_FILE_IN_USE = of(29);
  public static final int ERR_FILE = of(30);
  public static final int ERR_INFO_KEY = of(31);
  public static final int ERR_INFO_NOKEY = of(32);
  public static final int ERR_INFO_VALUE = of(33);
  public static final int ERR_INFO = of(34);
  public static final int ERR_IO = of(35);
  public static final int ERR_KEYVAL = of(36);
  public static final int ERR_LOCKTYPE = of(37);
  public static final int ERR_NAME = of(38);
  public static final int ERR_NO_MEM = of(39);
  public static final int ERR_NOT_SAME = of(40);
  public static final int ERR_NO_SPACE = of(41);
  public static final int ERR_NO_SUCH_FILE = of(42);
  public static final int ERR_PORT = of(43);
  public static final int ERR_QUOTA = of(44);
  public static final int ERR_READ_ONLY = of(45);
  public static final int ERR_RMA_CONFLICT = of(46);
  public static final int ERR_RMA_SYNC = of(47);
  public static final int ERR_SERVICE = of(48);
  public static final int ERR_SIZE = of(49);
  public static final int ERR_SPAWN = of(50);
  public static final int ERR_UNSUPPORTED_DATAREP = of(51);
  public static final int ERR_UNSUPPORTED_OPERATION = of(52);
  public static final int ERR_WIN = of(53);
  public static final int ERR_PROC_ABORTED = of(74);
  public static final int ERR_SYSRESOURCE = of(91);
  public static final int ERR_LASTCODE = of(92);

  private static byte @Nullable [] attached;

  /** It has no use, but programs may extend or make one. */
  public MPI() {}

  /** Keeps a number from being a compile-time constant. */
  private static int of(int value) {
    return value;
  }

  /** Joins the job, and gives the arguments back. */
  public static String[] Init(String @Nullable [] args) throws MPIException {
    InitThread(args, THREAD_SINGLE);
    return args == null ? new String[0] : args;
  }

  /** Grants whatever level is asked for. Under every one, any thread may call at any time. */
  public static int InitThread(String @Nullable [] args, int required) throws MPIException {
    try {
      int level = Math.clamp(required, THREAD_SINGLE, THREAD_MULTIPLE);
      Session.start(level);
      return level;
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public static void Finalize() throws MPIException {
    try {
      Session.finish();
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public static boolean isInitialized() throws MPIException {
    return Session.isInitialized();
  }

  public static boolean isFinalized() throws MPIException {
    return Session.isFinalized();
  }

  public static int queryThread() throws MPIException {
    return Errors.unowned()
        .call(
            () -> {
              Session.job();
              return Session.threadLevel();
            });
  }

  public static boolean isThreadMain() throws MPIException {
    return Session.isMainThread();
  }

  public static String getProcessorName() throws MPIException {
    try {
      return Session.job().hostName();
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public static Version getVersion() {
    return new Version(VERSION, SUBVERSION);
  }

  public static String getLibVersion() {
    return "Verbena, with the Java interface of Open MPI 5.0";
  }

  /** Seconds since some moment in the past. */
  public static double wtime() throws MPIException {
    return System.nanoTime() / 1e9;
  }

  public static double wtick() throws MPIException {
    return 1e-9;
  }

  /** Does nothing, as in any MPI that no profiler wraps. */
  public static void pControl(int level, @Nullable Object obj) {}

  /** Keeps the array for {@link #detachBuffer}. Buffered sends use the library's own memory. */
  public static void attachBuffer(byte[] buffer) throws MPIException {
    try {
      Session.job();
      if (buffer == null || attached != null) {
        throw new Refusal(
            ERR_BUFFER, buffer == null ? "the buffer is null" : "a buffer is attached already");
      }
      attached = buffer;
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  /** Waits until all buffered messages are sent, and gives the attached array, or else null. */
  public static byte @Nullable [] detachBuffer() throws MPIException {
    try {
      Session.job().world().flushBufferedSends();
      byte[] buffer = attached;
      attached = null;
      return buffer;
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  /** Memory from {@link Mpi#allocate}, in the machine's byte order. */
  public static ByteBuffer newByteBuffer(int capacity) {
    return Buffers.allocate(capacity, Byte.BYTES);
  }

  public static CharBuffer newCharBuffer(int capacity) {
    return Buffers.allocate(capacity, Character.BYTES).asCharBuffer();
  }

  public static ShortBuffer newShortBuffer(int capacity) {
    return Buffers.allocate(capacity, Short.BYTES).asShortBuffer();
  }

  public static IntBuffer newIntBuffer(int capacity) {
    return Buffers.allocate(capacity, Integer.BYTES).asIntBuffer();
  }

  public static LongBuffer newLongBuffer(int capacity) {
    return Buffers.allocate(capacity, Long.BYTES).asLongBuffer();
  }

  public static FloatBuffer newFloatBuffer(int capacity) {
    return Buffers.allocate(capacity, Float.BYTES).asFloatBuffer();
  }

  public static DoubleBuffer newDoubleBuffer(int capacity) {
    return Buffers.allocate(capacity, Double.BYTES).asDoubleBuffer();
  }

  /** A view from that element to the capacity, in the machine's byte order. */
  public static ByteBuffer slice(ByteBuffer buf, int offset) {
    return Buffers.from(buf, offset).order(ByteOrder.nativeOrder());
  }

  public static ByteBuffer slice(byte[] buf, int offset) {
    return slice(ByteBuffer.wrap(buf), offset);
  }

  public static CharBuffer slice(CharBuffer buf, int offset) {
    return Buffers.from(buf, offset);
  }

  public static CharBuffer slice(char[] buf, int offset) {
    return slice(CharBuffer.wrap(buf), offset);
  }

  public static ShortBuffer slice(ShortBuffer buf, int offset) {
    return Buffers.from(buf, offset);
  }

  public static ShortBuffer slice(short[] buf, int offset) {
    return slice(ShortBuffer.wrap(buf), offset);
  }

  public static IntBuffer slice(IntBuffer buf, int offset) {
    return Buffers.from(buf, offset);
  }

  public static IntBuffer slice(int[] buf, int offset) {
    return slice(IntBuffer.wrap(buf), offset);
  }

  public static LongBuffer slice(LongBuffer buf, int offset) {
    return Buffers.from(buf, offset);
  }

  public static LongBuffer slice(long[] buf, int offset) {
    return slice(LongBuffer.wrap(buf), offset);
  }

  public static FloatBuffer slice(FloatBuffer buf, int offset) {
    return Buffers.from(buf, offset);
  }

  public static FloatBuffer slice(float[] buf, int offset) {
    return slice(FloatBuffer.wrap(buf), offset);
  }

  public static DoubleBuffer slice(DoubleBuffer buf, int offset) {
    return Buffers.from(buf, offset);
  }

  public static DoubleBuffer slice(double[] buf, int offset) {
    return slice(DoubleBuffer.wrap(buf), offset);
  }
}
