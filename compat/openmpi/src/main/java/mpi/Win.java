package mpi;

import io.verbena.MpiException;
import io.verbena.Span;
import io.verbena.Window;
import io.verbena.layer.Storages;
import java.nio.Buffer;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Memory on each rank that the others read and write. Any thread may call, as on {@link Window}.
 * Sizes and displacement units count elements of the base buffer. Each call that takes NIO buffers
 * has a twin that also takes arrays.
 *
 * <p>An access owns its buffers until a flush or the end of its epoch, and the window its base
 * buffer until it is freed.
 */
public final class Win implements Freeable {
  // Class files that were compiled against Open MPI hold these values.
  public static final int WIN_NULL = 0;
  public static final int FLAVOR_PRIVATE = 0;
  public static final int FLAVOR_SHARED = 1;

  private final Errors errors = new Errors(MPI.ERRORS_ARE_FATAL);
  private final Labels labels = new Labels(Keyvals.OF_WINDOWS);
  private final io.verbena.Group group;
  private final WinEpochs epochs;

  /** The displacement of each attached buffer. */
  private final Map<@Nullable Object, Long> attached =
      Collections.synchronizedMap(new IdentityHashMap<>(0));

  private volatile Map<String, String> hints;
  private @Nullable Window window;

  /** A dynamic window. */
  public Win(Info info, Comm comm) throws MPIException {
    this(info, comm, () -> Comm.of(comm).createDynamicWindow());
  }

  public Win(@Nullable Buffer base, int size, int dispUnit, Info info, Comm comm)
      throws MPIException {
    this((Object) base, size, dispUnit, info, comm);
  }

  public Win(@Nullable Object base, int size, int dispUnit, Info info, Comm comm)
      throws MPIException {
    this(info, comm, () -> create(comm, base, size, dispUnit));
  }

  /**
   * Exposes as much of the buffer as the size covers. With no buffer, it allocates so many bytes.
   */
  public Win(int size, int dispUnit, Info info, Comm comm, @Nullable Buffer base, int flavor)
      throws MPIException {
    this(
        info,
        comm,
        () -> {
          if (flavor != FLAVOR_PRIVATE && flavor != FLAVOR_SHARED) {
            throw new Refusal(MPI.ERR_ARG, flavor + " is neither FLAVOR_PRIVATE nor FLAVOR_SHARED");
          }
          Buffer memory = base != null ? base : MPI.newByteBuffer(Math.max(size, 0));
          return create(comm, memory, Math.min(size, memory.capacity()), dispUnit);
        });
  }

  private Win(Info info, Comm comm, Supplier<Window> maker) throws MPIException {
    Errors creator = Comm.errorsOf(comm);
    hints = creator.call(() -> Info.hintsOf(info));
    Window made = creator.call(maker);
    group = Comm.of(comm).group();
    epochs = new WinEpochs(made, group);
    window = made;
  }

  private static Window create(Comm comm, @Nullable Object base, int size, int dispUnit) {
    if (dispUnit <= 0) {
      throw new Refusal(MPI.ERR_DISP, "the displacement unit is " + dispUnit);
    }
    Span memory = memoryOf(base, size);
    return Comm.of(comm).createWindow(memory, dispUnit * memory.datatype().size());
  }

  private static Span memoryOf(@Nullable Object base, int size) {
    if (size < 0) {
      throw new Refusal(MPI.ERR_SIZE, "the size is negative: " + size);
    }
    return Storages.spanOf(
        base, 0, base == null ? io.verbena.Datatype.BYTE : Storages.elementOf(base), size);
  }

  private Window open() {
    Window open = window;
    if (open == null) {
      throw Refusal.ofNull(MPI.ERR_WIN, "window");
    }
    return open;
  }

  private WinEpochs epochs() {
    open();
    return epochs;
  }

  private Labels labels() {
    open();
    return labels;
  }

  @Override
  public void free() throws MPIException {
    try {
      open().close();
      window = null;
      attached.clear();
      // A null window has no handler of its own.
      errors.handler = errors.handler.endsJob ? Errors.unowned().handler : errors.handler;
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  public void attach(@Nullable Buffer base, int size) throws MPIException {
    attach((Object) base, size);
  }

  public void attach(@Nullable Object base, int size) throws MPIException {
    try {
      attached.put(base, open().attach(memoryOf(base, size)));
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  /** It takes the very object that was attached. */
  public void detach(@Nullable Buffer base) throws MPIException {
    detach((Object) base);
  }

  public void detach(@Nullable Object base) throws MPIException {
    try {
      Window open = open();
      Long displacement = attached.remove(base);
      if (displacement == null) {
        throw new Refusal(MPI.ERR_BASE, "that buffer is not attached");
      }
      open.detach(displacement);
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  public Group getGroup() throws MPIException {
    try {
      open();
      return new Group(group);
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  // Accesses.

  /**
   * Whether the target's items are the origin's, without gaps. Verbena's short forms are faster.
   */
  private static boolean isPlain(Datatype type, int count, Datatype targetType, int targetCount) {
    return type != null && type.equals(targetType) && type.isDense && count == targetCount;
  }

  public void put(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    put((Object) origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType);
  }

  public void put(
      @Nullable Object origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    try {
      Span data = Buffers.message(origin, orgCount, orgType, targetRank);
      if (isPlain(orgType, orgCount, targetType, targetCount)) {
        open().put(data, targetRank, targetDisp);
      } else {
        open()
            .put(
                data,
                targetRank,
                targetDisp,
                Datatype.committed(targetType),
                at(targetRank, targetCount));
      }
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  public void get(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    get((Object) origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType);
  }

  public void get(
      @Nullable Object origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    try {
      Span buffer = Buffers.message(origin, orgCount, orgType, targetRank);
      if (isPlain(orgType, orgCount, targetType, targetCount)) {
        open().get(buffer, targetRank, targetDisp);
      } else {
        open()
            .get(
                buffer,
                targetRank,
                targetDisp,
                Datatype.committed(targetType),
                at(targetRank, targetCount));
      }
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  public void accumulate(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    accumulate(
        (Object) origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType, op);
  }

  public void accumulate(
      @Nullable Object origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    try {
      Span data = Buffers.message(origin, orgCount, orgType, targetRank);
      io.verbena.Datatype items = Datatype.committed(targetType);
      io.verbena.Op chosen = Op.ofAccess(op, targetType, origin);
      if (isPlain(orgType, orgCount, targetType, targetCount)) {
        open().accumulate(data, targetRank, targetDisp, chosen);
      } else {
        open().accumulate(data, targetRank, targetDisp, items, at(targetRank, targetCount), chosen);
      }
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  public void getAccumulate(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      @Nullable Buffer resultAddr,
      int resultCount,
      Datatype resultType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    getAccumulate(
        (Object) origin,
        orgCount,
        orgType,
        (Object) resultAddr,
        resultCount,
        resultType,
        targetRank,
        targetDisp,
        targetCount,
        targetType,
        op);
  }

  public void getAccumulate(
      @Nullable Object origin,
      int orgCount,
      Datatype orgType,
      @Nullable Object resultAddr,
      int resultCount,
      Datatype resultType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    try {
      Span data = operand(origin, orgCount, orgType, targetRank, op);
      Span result = Buffers.message(resultAddr, resultCount, resultType, targetRank);
      io.verbena.Datatype items = Datatype.committed(targetType);
      io.verbena.Op chosen = Op.ofAccess(op, targetType, origin);
      if (isPlain(resultType, resultCount, targetType, targetCount)
          && data.bytes() == result.bytes()) {
        open().getAccumulate(data, result, targetRank, targetDisp, chosen);
      } else {
        open()
            .getAccumulate(
                data, result, targetRank, targetDisp, items, at(targetRank, targetCount), chosen);
      }
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  public void fetchAndOp(
      @Nullable Buffer origin,
      @Nullable Buffer resultAddr,
      Datatype dataType,
      int targetRank,
      int targetDisp,
      Op op)
      throws MPIException {
    fetchAndOp((Object) origin, (Object) resultAddr, dataType, targetRank, targetDisp, op);
  }

  public void fetchAndOp(
      @Nullable Object origin,
      @Nullable Object resultAddr,
      Datatype dataType,
      int targetRank,
      int targetDisp,
      Op op)
      throws MPIException {
    getAccumulate(
        origin, 1, dataType, resultAddr, 1, dataType, targetRank, targetDisp, 1, dataType, op);
  }

  public void compareAndSwap(
      @Nullable Buffer origin,
      @Nullable Buffer compareAddr,
      @Nullable Buffer resultAddr,
      Datatype targetType,
      int targetRank,
      int targetDisp)
      throws MPIException {
    compareAndSwap(
        (Object) origin,
        (Object) compareAddr,
        (Object) resultAddr,
        targetType,
        targetRank,
        targetDisp);
  }

  public void compareAndSwap(
      @Nullable Object origin,
      @Nullable Object compareAddr,
      @Nullable Object resultAddr,
      Datatype targetType,
      int targetRank,
      int targetDisp)
      throws MPIException {
    try {
      open()
          .compareAndSwap(
              Buffers.span(compareAddr, 1, targetType),
              Buffers.span(origin, 1, targetType),
              Buffers.span(resultAddr, 1, targetType),
              targetRank,
              targetDisp);
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  public Request rPut(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    return rPut(
        (Object) origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType);
  }

  public Request rPut(
      @Nullable Object origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    try {
      Span data = Buffers.message(origin, orgCount, orgType, targetRank);
      return request(
          open()
              .async()
              .put(
                  data,
                  targetRank,
                  targetDisp,
                  Datatype.committed(targetType),
                  at(targetRank, targetCount)));
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  public Request rGet(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    return rGet(
        (Object) origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType);
  }

  public Request rGet(
      @Nullable Object origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    try {
      Span buffer = Buffers.message(origin, orgCount, orgType, targetRank);
      return request(
          open()
              .async()
              .get(
                  buffer,
                  targetRank,
                  targetDisp,
                  Datatype.committed(targetType),
                  at(targetRank, targetCount)));
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  public Request rAccumulate(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    return rAccumulate(
        (Object) origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType, op);
  }

  public Request rAccumulate(
      @Nullable Object origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    try {
      Span data = Buffers.message(origin, orgCount, orgType, targetRank);
      return request(
          open()
              .async()
              .accumulate(
                  data,
                  targetRank,
                  targetDisp,
                  Datatype.committed(targetType),
                  at(targetRank, targetCount),
                  Op.ofAccess(op, targetType, origin)));
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  public Request rGetAccumulate(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      @Nullable Buffer resultAddr,
      int resultCount,
      Datatype resultType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    return rGetAccumulate(
        (Object) origin,
        orgCount,
        orgType,
        (Object) resultAddr,
        resultCount,
        resultType,
        targetRank,
        targetDisp,
        targetCount,
        targetType,
        op);
  }

  public Request rGetAccumulate(
      @Nullable Object origin,
      int orgCount,
      Datatype orgType,
      @Nullable Object resultAddr,
      int resultCount,
      Datatype resultType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    try {
      Span data = operand(origin, orgCount, orgType, targetRank, op);
      Span result = Buffers.message(resultAddr, resultCount, resultType, targetRank);
      return request(
          open()
              .async()
              .getAccumulate(
                  data,
                  result,
                  targetRank,
                  targetDisp,
                  Datatype.committed(targetType),
                  at(targetRank, targetCount),
                  Op.ofAccess(op, targetType, origin)));
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  /** The null rank has no items, just as the origin's buffer has none for it. */
  private static int at(int targetRank, int targetCount) {
    return targetRank == MPI.PROC_NULL ? 0 : targetCount;
  }

  private static Span operand(
      @Nullable Object origin, int count, Datatype type, int targetRank, Op op) {
    return MPI.NO_OP.equals(op) ? Span.empty() : Buffers.message(origin, count, type, targetRank);
  }

  private Request request(io.verbena.Request started) {
    return new Request(started, errors);
  }

  // Epochs.

  public void fence(int assertion) throws MPIException {
    try {
      epochs().fence(assertion);
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  public void start(Group group, int assertion) throws MPIException {
    try {
      epochs().start(group, assertion);
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  public void complete() throws MPIException {
    try {
      epochs().complete();
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  public void post(Group group, int assertion) throws MPIException {
    try {
      epochs().post(group, assertion);
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  public void waitFor() throws MPIException {
    try {
      epochs().await();
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  public boolean test() throws MPIException {
    try {
      return epochs().test();
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  public void lock(int lockType, int rank, int assertion) throws MPIException {
    try {
      epochs().lock(lockType, rank, assertion);
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  public void unlock(int rank) throws MPIException {
    try {
      epochs().unlock(rank);
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  public void lockAll(int assertion) throws MPIException {
    try {
      epochs().lockAll(assertion);
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  public void unlockAll() throws MPIException {
    try {
      epochs().unlockAll();
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  public void flush(int targetRank) throws MPIException {
    try {
      open().flush(targetRank);
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  public void flushAll() throws MPIException {
    try {
      open().flushAll();
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  public void flushLocal(int targetRank) throws MPIException {
    try {
      open().flushLocal(targetRank);
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  public void flushLocalAll() throws MPIException {
    try {
      open().flushLocalAll();
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  public void sync() throws MPIException {
    try {
      open().sync();
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  // What the program keeps on it.

  public void setErrhandler(Errhandler errhandler) throws MPIException {
    try {
      open();
      errors.use(errhandler);
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  public Errhandler getErrhandler() throws MPIException {
    try {
      open();
      return errors.handler;
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  public void callErrhandler(int errorCode) throws MPIException {
    try {
      open();
      errors.invoke(errorCode);
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  public String getName() throws MPIException {
    try {
      return labels().name();
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  public void setName(String name) throws MPIException {
    try {
      labels().setName(name);
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  public Info getInfo() throws MPIException {
    try {
      open();
      return new Info(hints);
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  public void setInfo(Info info) throws MPIException {
    try {
      open();
      hints = Info.merged(hints, info);
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  public static int createKeyval() throws MPIException {
    return Keyvals.OF_WINDOWS.create();
  }

  public static void freeKeyval(int keyval) throws MPIException {
    Keyvals.OF_WINDOWS.free(keyval);
  }

  public void setAttr(int keyval, @Nullable Object value) throws MPIException {
    try {
      labels().set(keyval, value);
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  public void deleteAttr(int keyval) throws MPIException {
    try {
      labels().delete(keyval);
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  /**
   * Null if it is not set. The predefined ones count bytes, and of the base an int has the low
   * half.
   */
  public @Nullable Object getAttr(int keyval) throws MPIException {
    try {
      Window open = open();
      if (keyval == MPI.WIN_BASE) {
        return (int) open.memory().address();
      } else if (keyval == MPI.WIN_SIZE) {
        return MPI.BYTE.inElements(open.bytes(group.rank()));
      } else if (keyval == MPI.WIN_DISP_UNIT) {
        return MPI.BYTE.inElements(open.displacementUnit(group.rank()));
      }
      return labels.get(keyval);
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }
}
