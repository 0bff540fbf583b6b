package mpi;

import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.file.FileMode;
import io.verbena.file.ParallelFile;
import io.verbena.file.Representation;
import io.verbena.file.Whence;
import java.nio.Buffer;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A file that ranks have opened together. Any thread may call, as on {@link ParallelFile}. Each
 * call that takes an NIO buffer has a twin that also takes arrays.
 *
 * <p>A blocking access owns its buffer until it returns, and any other until its request completes
 * or its end is called.
 */
public final class File {
  private final Errors errors = new Errors(MPI.ERRORS_RETURN);
  private @Nullable ParallelFile file;
  private volatile FileView view = new FileView(0, MPI.BYTE, MPI.BYTE, "native");

  public File(Comm comm, String filename, int amode) throws MPIException {
    this(comm, filename, amode, MPI.INFO_NULL);
  }

  public File(Comm comm, String filename, int amode, Info info) throws MPIException {
    file =
        errors.call(
            () ->
                ParallelFile.open(
                    Comm.of(comm), pathOf(filename), modesOf(amode), Info.hintsOf(info)));
  }

  public static void delete(String filename) throws MPIException {
    new Errors(MPI.ERRORS_RETURN).run(() -> ParallelFile.delete(pathOf(filename)));
  }

  public static void delete(String filename, Info info) throws MPIException {
    delete(filename);
  }

  /** A name may begin with the kind of its file system, which Verbena need not be told. */
  private static Path pathOf(@Nullable String filename) {
    if (filename == null || filename.isEmpty() || filename.indexOf(0) >= 0) {
      throw new Refusal(MPI.ERR_BAD_FILE, "'" + filename + "' cannot name a file");
    }
    return Path.of(filename.replaceFirst("^(ufs|nfs|lustre|gpfs):", ""));
  }

  private static int bitOf(FileMode mode) {
    return switch (mode) {
      case READ_ONLY -> MPI.MODE_RDONLY;
      case WRITE_ONLY -> MPI.MODE_WRONLY;
      case READ_WRITE -> MPI.MODE_RDWR;
      case CREATE -> MPI.MODE_CREATE;
      case EXCLUSIVE -> MPI.MODE_EXCL;
      case DELETE_ON_CLOSE -> MPI.MODE_DELETE_ON_CLOSE;
      case UNIQUE_OPEN -> MPI.MODE_UNIQUE_OPEN;
      case SEQUENTIAL -> MPI.MODE_SEQUENTIAL;
      case APPEND -> MPI.MODE_APPEND;
    };
  }

  private static int bitsOf(Set<FileMode> modes) {
    return modes.stream().mapToInt(File::bitOf).sum();
  }

  private static Set<FileMode> modesOf(int amode) {
    Set<FileMode> modes = EnumSet.allOf(FileMode.class);
    modes.removeIf(mode -> (amode & bitOf(mode)) == 0);
    if (bitsOf(modes) != amode) {
      throw new Refusal(MPI.ERR_AMODE, amode + " is not a combination of the modes of files");
    }
    return modes;
  }

  private static Whence whenceOf(int whence) {
    if (whence != MPI.SEEK_SET && whence != MPI.SEEK_CUR && whence != MPI.SEEK_END) {
      throw new Refusal(MPI.ERR_ARG, whence + " is none of SEEK_SET, SEEK_CUR and SEEK_END");
    }
    return whence == MPI.SEEK_SET
        ? Whence.START
        : whence == MPI.SEEK_CUR ? Whence.CURRENT : Whence.END;
  }

  private ParallelFile open() {
    ParallelFile open = file;
    if (open == null) {
      throw new Refusal(MPI.ERR_FILE, "the file is closed");
    }
    return open;
  }

  public void close() throws MPIException {
    errors.run(() -> open().close());
    file = null;
  }

  public long getSize() throws MPIException {
    return errors.call(() -> open().size());
  }

  public void setSize(long size) throws MPIException {
    errors.run(() -> open().resize(size));
  }

  public void preallocate(long size) throws MPIException {
    errors.run(() -> open().preallocate(size));
  }

  public void sync() throws MPIException {
    errors.run(() -> open().sync());
  }

  public Group getGroup() throws MPIException {
    return errors.call(() -> new Group(open().group()));
  }

  public int getAMode() throws MPIException {
    return errors.call(() -> bitsOf(open().modes()));
  }

  public Info getInfo() throws MPIException {
    return errors.call(() -> new Info(open().info()));
  }

  public void setInfo(Info info) throws MPIException {
    errors.run(() -> open().setInfo(Info.hintsOf(info)));
  }

  public boolean getAtomicity() throws MPIException {
    return errors.call(() -> open().isAtomic());
  }

  public void setAtomicity(boolean atomicity) throws MPIException {
    errors.run(() -> open().setAtomic(atomicity));
  }

  public Errhandler getErrhandler() throws MPIException {
    return errors.handler;
  }

  public void setErrhandler(Errhandler errhandler) throws MPIException {
    errors.run(() -> errors.use(errhandler));
  }

  public void callErrhandler(int errorCode) throws MPIException {
    errors.invoke(errorCode);
  }

  /** With the very handles that were passed to {@link #setView}. */
  public FileView getView() {
    return view;
  }

  public void setView(long disp, Datatype etype, Datatype filetype, String datarep)
      throws MPIException {
    setView(disp, etype, filetype, datarep, MPI.INFO_NULL);
  }

  public void setView(long disp, Datatype etype, Datatype filetype, String datarep, Info info)
      throws MPIException {
    try {
      Representation representation =
          Refusal.renaming(
              ErrorKind.UNSUPPORTED,
              MPI.ERR_UNSUPPORTED_DATAREP,
              () -> Representation.named(String.valueOf(datarep)));
      long start = disp == MPI.DISPLACEMENT_CURRENT ? io.verbena.file.FileView.CURRENT : disp;
      open()
          .setView(
              new io.verbena.file.FileView(
                  start, Datatype.of(etype), Datatype.of(filetype), representation),
              Info.hintsOf(info));
      view = new FileView(open().view().displacement(), etype, filetype, datarep);
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  /** In base elements. */
  public int getTypeExtent(Datatype type) throws MPIException {
    try {
      long bytes = open().extentOf(Datatype.of(type));
      return type.inElements(bytes);
    } catch (MpiException e) {
      throw errors.raise(e);
    }
  }

  public long getByteOffset(long offset) throws MPIException {
    return errors.call(() -> open().byteOffset(offset));
  }

  public long getPosition() throws MPIException {
    return errors.call(() -> open().position());
  }

  public long getPositionShared() throws MPIException {
    return errors.call(() -> open().sharedPosition());
  }

  public void seek(long offset, int whence) throws MPIException {
    errors.run(() -> open().seek(offset, whenceOf(whence)));
  }

  public void seekShared(long offset, int whence) throws MPIException {
    errors.run(() -> open().seekShared(offset, whenceOf(whence)));
  }

  private Status status(Supplier<io.verbena.Status> access) throws MPIException {
    return new Status(errors.call(access));
  }

  private Request request(Supplier<io.verbena.Request> access) throws MPIException {
    return new Request(errors.call(access), errors);
  }

  private Status end() throws MPIException {
    return status(() -> open().end());
  }

  public Status read(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return status(() -> open().read(Buffers.span(buf, count, type)));
  }

  public Request iRead(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return iRead((Object) buf, count, type);
  }

  public Request iRead(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return request(() -> open().async().read(Buffers.span(buf, count, type)));
  }

  public Status readAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return status(() -> open().readAll(Buffers.span(buf, count, type)));
  }

  public Request iReadAll(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return iReadAll((Object) buf, count, type);
  }

  public Request iReadAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return request(() -> open().async().readAll(Buffers.span(buf, count, type)));
  }

  public void readAllBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
    errors.run(() -> open().begin().readAll(Buffers.span(buf, count, type)));
  }

  public Status readAllEnd(@Nullable Object buf) throws MPIException {
    return end();
  }

  public Status readAt(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return status(() -> open().readAt(offset, Buffers.span(buf, count, type)));
  }

  public Request iReadAt(long offset, @Nullable Buffer buf, int count, Datatype type)
      throws MPIException {
    return iReadAt(offset, (Object) buf, count, type);
  }

  public Request iReadAt(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return request(() -> open().async().readAt(offset, Buffers.span(buf, count, type)));
  }

  public Status readAtAll(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return status(() -> open().readAtAll(offset, Buffers.span(buf, count, type)));
  }

  public Request iReadAtAll(long offset, @Nullable Buffer buf, int count, Datatype type)
      throws MPIException {
    return iReadAtAll(offset, (Object) buf, count, type);
  }

  public Request iReadAtAll(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return request(() -> open().async().readAtAll(offset, Buffers.span(buf, count, type)));
  }

  public void readAtAllBegin(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    errors.run(() -> open().begin().readAtAll(offset, Buffers.span(buf, count, type)));
  }

  public Status readAtAllEnd(@Nullable Object buf) throws MPIException {
    return end();
  }

  public Status readShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return status(() -> open().readShared(Buffers.span(buf, count, type)));
  }

  public Request iReadShared(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return iReadShared((Object) buf, count, type);
  }

  public Request iReadShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return request(() -> open().async().readShared(Buffers.span(buf, count, type)));
  }

  public Status readOrdered(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return status(() -> open().readOrdered(Buffers.span(buf, count, type)));
  }

  public void readOrderedBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
    errors.run(() -> open().begin().readOrdered(Buffers.span(buf, count, type)));
  }

  public Status readOrderedEnd(@Nullable Object buf) throws MPIException {
    return end();
  }

  public Status write(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return status(() -> open().write(Buffers.span(buf, count, type)));
  }

  public Request iWrite(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return iWrite((Object) buf, count, type);
  }

  public Request iWrite(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return request(() -> open().async().write(Buffers.span(buf, count, type)));
  }

  public Status writeAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return status(() -> open().writeAll(Buffers.span(buf, count, type)));
  }

  public Request iWriteAll(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return iWriteAll((Object) buf, count, type);
  }

  public Request iWriteAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return request(() -> open().async().writeAll(Buffers.span(buf, count, type)));
  }

  public void writeAllBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
    errors.run(() -> open().begin().writeAll(Buffers.span(buf, count, type)));
  }

  public Status writeAllEnd(@Nullable Object buf) throws MPIException {
    return end();
  }

  public Status writeAt(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return status(() -> open().writeAt(offset, Buffers.span(buf, count, type)));
  }

  public Request iWriteAt(long offset, @Nullable Buffer buf, int count, Datatype type)
      throws MPIException {
    return iWriteAt(offset, (Object) buf, count, type);
  }

  public Request iWriteAt(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return request(() -> open().async().writeAt(offset, Buffers.span(buf, count, type)));
  }

  public Status writeAtAll(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return status(() -> open().writeAtAll(offset, Buffers.span(buf, count, type)));
  }

  public Request iWriteAtAll(long offset, @Nullable Buffer buf, int count, Datatype type)
      throws MPIException {
    return iWriteAtAll(offset, (Object) buf, count, type);
  }

  public Request iWriteAtAll(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    return request(() -> open().async().writeAtAll(offset, Buffers.span(buf, count, type)));
  }

  public void writeAtAllBegin(long offset, @Nullable Object buf, int count, Datatype type)
      throws MPIException {
    errors.run(() -> open().begin().writeAtAll(offset, Buffers.span(buf, count, type)));
  }

  public Status writeAtAllEnd(@Nullable Object buf) throws MPIException {
    return end();
  }

  public Status writeShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return status(() -> open().writeShared(Buffers.span(buf, count, type)));
  }

  public Request iWriteShared(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
    return iWriteShared((Object) buf, count, type);
  }

  public Request iWriteShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return request(() -> open().async().writeShared(Buffers.span(buf, count, type)));
  }

  public Status writeOrdered(@Nullable Object buf, int count, Datatype type) throws MPIException {
    return status(() -> open().writeOrdered(Buffers.span(buf, count, type)));
  }

  public void writeOrderedBegin(@Nullable Object buf, int count, Datatype type)
      throws MPIException {
    errors.run(() -> open().begin().writeOrdered(Buffers.span(buf, count, type)));
  }

  public Status writeOrderedEnd(@Nullable Object buf) throws MPIException {
    return end();
  }
}
