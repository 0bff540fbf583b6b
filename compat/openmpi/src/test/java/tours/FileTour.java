package tours;

import static mpi.MPI.INT;
import static mpi.MPI.SUM;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import mpi.Datatype;
import mpi.File;
import mpi.FileView;
import mpi.Info;
import mpi.MPI;
import mpi.MPIException;
import mpi.Status;

/** Files: each way of writing, read back by the same way of reading. */
final class FileTour extends Tour {
  private interface Access {
    Status run(IntBuffer buffer) throws MPIException;
  }

  private final String name;
  private File file;
  private int turn;

  FileTour(String folder) throws MPIException {
    name = Path.of(folder, "numbers").toString();
  }

  @Override
  void run() throws Exception {
    fails(MPI.ERR_NO_SUCH_FILE, () -> new File(world, name, MPI.MODE_RDONLY));
    fails(MPI.ERR_AMODE, () -> new File(world, name, MPI.MODE_RDONLY | MPI.MODE_CREATE));
    file = new File(world, name, MPI.MODE_CREATE | MPI.MODE_RDWR);
    settings();
    ownPointers();
    sharedPointer();
    file.close();
    fails(MPI.ERR_FILE, file::getSize);
    file = new File(world, "ufs:" + name, MPI.MODE_RDONLY, MPI.INFO_NULL);
    fails(MPI.ERR_READ_ONLY, () -> file.write(new int[1], 1, INT));
    file.close();
    if (rank == 0) {
      File.delete(name);
      check(!Files.exists(Path.of(name)));
      fails(MPI.ERR_NO_SUCH_FILE, () -> File.delete(name, MPI.INFO_NULL));
    }
  }

  private void settings() throws MPIException {
    same(
        List.of(file.getAMode(), file.getErrhandler(), file.getGroup().getRank()),
        List.of(MPI.MODE_CREATE | MPI.MODE_RDWR, MPI.ERRORS_RETURN, rank));
    file.callErrhandler(MPI.ERR_IO);
    file.setErrhandler(MPI.ERRORS_ABORT);
    same(file.getErrhandler(), MPI.ERRORS_ABORT);
    file.setErrhandler(MPI.ERRORS_RETURN);
    file.preallocate(100);
    same(file.getSize(), 100L);
    world.barrier();
    file.setSize(0);
    same(file.getSize(), 0L);
    file.setAtomicity(true);
    check(file.getAtomicity());
    file.setAtomicity(false);
    Info hints = new Info();
    hints.set("cb_buffer_size", "1048576");
    file.setInfo(hints);
    same(file.getInfo().get("cb_buffer_size"), "1048576");
    fails(MPI.ERR_UNSUPPORTED_DATAREP, () -> file.setView(0, INT, INT, "roman"));
    fails(MPI.ERR_ARG, () -> file.seek(0, -9));
  }

  private void rewind() throws MPIException {
    file.sync();
    file.seek(0, MPI.SEEK_SET);
    file.seekShared(0, MPI.SEEK_SET);
  }

  /** Each rank writes a number that was not there before, and gives what it then reads. */
  private int writeAndRead(Access write, Access read) throws MPIException {
    turn += 100;
    rewind();
    same(write.run(ints(turn + rank)).getCount(INT), 1);
    rewind();
    IntBuffer got = blank(1);
    same(read.run(got).getCount(INT), 1);
    return got.get(0) - turn;
  }

  private void keeps(Access write, Access read) throws MPIException {
    same(writeAndRead(write, read), rank);
  }

  private void ownPointers() throws Exception {
    Datatype everyRank = Datatype.createResized(INT, 0, 4 * size);
    file.setView(4L * rank, INT, everyRank, "external32", MPI.INFO_NULL);
    FileView view = file.getView();
    same(
        List.of(view.getDisp(), view.getEType(), view.getFileType(), view.getDataRep()),
        List.of(4L * rank, INT, everyRank, "external32"));
    same(new FileView(3, INT, INT, "native").getDisp(), 3L);
    same(
        List.of(file.getTypeExtent(everyRank), file.getByteOffset(1)),
        List.of(size, 4L * (size + rank)));
    keeps(data -> file.write(data, 1, INT), got -> file.read(got, 1, INT));
    same(file.getPosition(), 1L);
    same(ByteBuffer.wrap(Files.readAllBytes(Path.of(name))).getInt(4 * right), turn + right);
    keeps(
        data -> file.iWrite(data, 1, INT).waitStatus(),
        got -> file.iRead(got, 1, INT).waitStatus());
    keeps(data -> file.writeAll(data, 1, INT), got -> file.readAll(got, 1, INT));
    keeps(
        data -> file.iWriteAll(data, 1, INT).waitStatus(),
        got -> file.iReadAll(got, 1, INT).waitStatus());
    keeps(
        data -> {
          file.writeAllBegin(data, 1, INT);
          return file.writeAllEnd(data);
        },
        got -> {
          file.readAllBegin(got, 1, INT);
          return file.readAllEnd(got);
        });
    keeps(data -> file.writeAt(2, data, 1, INT), got -> file.readAt(2, got, 1, INT));
    keeps(
        data -> file.iWriteAt(2, data, 1, INT).waitStatus(),
        got -> file.iReadAt(2, got, 1, INT).waitStatus());
    keeps(data -> file.writeAtAll(2, data, 1, INT), got -> file.readAtAll(2, got, 1, INT));
    keeps(
        data -> file.iWriteAtAll(2, data, 1, INT).waitStatus(),
        got -> file.iReadAtAll(2, got, 1, INT).waitStatus());
    keeps(
        data -> {
          file.writeAtAllBegin(2, data, 1, INT);
          return file.writeAtAllEnd(data);
        },
        got -> {
          file.readAtAllBegin(2, got, 1, INT);
          return file.readAtAllEnd(got);
        });
    same(file.getSize(), 12L * size);
  }

  private void sharedPointer() throws MPIException {
    file.setView(0, INT, INT, "native");
    keeps(data -> file.writeOrdered(data, 1, INT), got -> file.readOrdered(got, 1, INT));
    same(file.getPositionShared(), (long) size);
    keeps(
        data -> {
          file.writeOrderedBegin(data, 1, INT);
          return file.writeOrderedEnd(data);
        },
        got -> {
          file.readOrderedBegin(got, 1, INT);
          return file.readOrderedEnd(got);
        });
    // In whatever order they come, each rank's number is read once.
    int[] bits = {
      1
          << writeAndRead(
              data -> file.writeShared(data, 1, INT), got -> file.readShared(got, 1, INT)),
      1
          << writeAndRead(
              data -> file.iWriteShared(data, 1, INT).waitStatus(),
              got -> file.iReadShared(got, 1, INT).waitStatus())
    };
    world.allReduce(bits, 2, INT, SUM);
    same(bits, table(2, _ -> (1 << size) - 1));
  }
}
