package tour;

import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.nio.ByteOrder;
import java.util.List;
import mpi.Datatype;
import mpi.MPI;
import mpi.Request;
import mpjbuf.Buffer;
import mpjbuf.BufferException;
import mpjbuf.BufferFactory;
import mpjbuf.NIOBuffer;
import mpjbuf.RawBuffer;
import mpjbuf.Type;

/** Pack and Unpack, and the sections of a buffer. */
final class BufferTour extends Checks {
  void run() throws Exception {
    packing();
    List<Object> arrays =
        List.of(
            new byte[] {1, 2, 3, 4},
            new char[] {1, 2, 3, 4},
            new short[] {1, 2, 3, 4},
            new boolean[] {true, false, true, false},
            new int[] {1, 2, 3, 4},
            new long[] {1, 2, 3, 4},
            new float[] {1, 2, 3, 4},
            new double[] {1, 2, 3, 4},
            new Object[] {1, 2, 3, 4});
    for (int code = 0; code < arrays.size(); code++) {
      sections(Type.getType(code), arrays.get(code));
    }
    mistakes();
    if (beyondOriginal) {
      validMpi();
    }
  }

  private void packing() throws BufferException {
    Datatype alternate = Datatype.Vector(2, 1, 2, MPI.INT);
    int size =
        world.Pack_size(1, alternate)
            + world.Pack_size(3, MPI.BYTE)
            + world.Pack_size(2, MPI.OBJECT);
    expect(38, size);
    RawBuffer memory = BufferFactory.create(64 + MPI.SEND_OVERHEAD);
    Buffer out = new Buffer(memory, MPI.SEND_OVERHEAD, 64 + MPI.SEND_OVERHEAD);
    expect(
        "true 0 true true",
        out.getStaticBuffer().equals(memory),
        out.offset(),
        memory.getCapacity() >= 64,
        ((NIOBuffer) memory).getBuffer().capacity() >= 64);
    expect(all(ByteOrder.nativeOrder(), true), out.getEncoding(), BufferFactory.initialized());
    int end = world.Pack(counting(rank, 4), 1, 1, alternate, out, 0);
    end = world.Pack(new byte[] {4, 5, 6, 7, 8, 9, 10, 11}, 0, 8, MPI.BYTE, out, end);
    end = world.Pack(all("a".repeat(500), rank), 0, 2, MPI.OBJECT, out, end);
    Request send = world.Isend(out, 0, end, MPI.PACKED, right, 0);
    Buffer in = new Buffer(64);
    world.Recv(in, 0, 64, MPI.PACKED, left, 0);
    send.Wait();

    int[] ints = new int[2];
    byte[] bytes = new byte[8];
    Object[] objects = new Object[2];
    int position = world.Unpack(in, 0, ints, 0, 2, MPI.INT);
    position = world.Unpack(in, position, bytes, 0, 8, MPI.BYTE);
    world.Unpack(in, position, objects, 0, 2, MPI.OBJECT);
    expect(all(left + 1, left + 3, counting(4, 8), "a".repeat(500), left), ints, bytes, objects);
    BufferFactory.destroy(BufferFactory.create(8));
  }

  /** Calls the overload for the array's type. */
  private static void call(Buffer buffer, String name, Object... arguments) throws Exception {
    Class<?>[] types = new Class<?>[arguments.length];
    for (int index = 0; index < types.length; index++) {
      types[index] = arguments[index] instanceof Integer ? int.class : arguments[index].getClass();
    }
    try {
      Buffer.class.getMethod(name, types).invoke(buffer, arguments);
    } catch (InvocationTargetException e) {
      throw new AssertionError(name + " of " + types[0].getTypeName(), e.getCause());
    }
  }

  private void sections(Type type, Object data) throws Exception {
    Buffer buffer = new Buffer(256);
    buffer.putSectionHeader(Type.BYTE);
    buffer.write(new byte[] {7}, 0, 1);
    buffer.putSectionHeader(type);
    call(buffer, "write", data, 1, 2);
    call(buffer, "gather", data, 2, 1, ints(0, 3, 0));
    call(buffer, "strGather", data, 0, 2, 0, 2, ints(2, 2, 1, 2));
    buffer.commit();

    byte[] first = {0};
    expect(true, buffer.getSectionHeader() == Type.BYTE);
    buffer.read(first, 0, 1);
    expect("7 true 8", first, buffer.getSectionHeader() == type, buffer.getSectionSize());
    Object room = Array.newInstance(data.getClass().getComponentType(), 8);
    call(buffer, "read", room, 0, 2);
    expect(6, buffer.getRemaining());
    call(buffer, "scatter", room, 2, 0, ints(3, 2));
    call(buffer, "strScatter", room, 4, 1, 0, 1, ints(4, 1));
    int[] origins = {1, 2, 0, 3, 0, 2, 1, 3};
    // The original's strScatter puts objects in the wrong places.
    int checked = beyondOriginal || type != Type.OBJECT ? origins.length : 4;
    for (int index = 0; index < checked; index++) {
      expect(Array.get(data, origins[index]), Array.get(room, index));
    }
    expect(false, buffer.isWritable());
    buffer.clear();
    expect("true 0", buffer.isWritable(), buffer.getSize());
    buffer.free();
  }

  private interface Misuse {
    void apply(Buffer buffer) throws BufferException;
  }

  /** Of a buffer whose one section of two ints is being read. */
  private static String thrownBy(Misuse misuse) throws BufferException {
    Buffer buffer = new Buffer(64);
    buffer.putSectionHeader(Type.INT);
    buffer.write(ints(1, 2), 0, 2);
    buffer.commit();
    buffer.getSectionHeader();
    try {
      misuse.apply(buffer);
      return "nothing";
    } catch (BufferException e) {
      return e.getClass().getSimpleName().replace("Exception", "");
    }
  }

  private static void mistakes() throws BufferException {
    expect("TypeMismatch", thrownBy(buffer -> buffer.read(new long[1], 0, 1)));
    expect("SectionSizeMismatch", thrownBy(buffer -> buffer.read(new int[3], 0, 3)));
    expect("SectionSizeMismatch", thrownBy(Buffer::getSectionHeader));
    expect("WrongState", thrownBy(buffer -> buffer.write(new int[1], 0, 1)));
    expect(
        "BufferUnderflow",
        thrownBy(
            buffer -> {
              buffer.read(new int[2], 0, 2);
              buffer.getSectionHeader();
            }));
  }

  /** Packed data matches any type, and may be unpacked in other portions. */
  private void validMpi() {
    Buffer buffer = new Buffer(16);
    int end = world.Pack(ints(1, 2), 0, 2, MPI.INT, buffer, 0);
    end = world.Pack(ints(rank), 0, 1, MPI.INT, buffer, end);
    int[] room = new int[3];
    world.Sendrecv(buffer, 0, end, MPI.PACKED, right, 0, room, 0, 3, MPI.INT, left, 0);
    expect(ints(1, 2, left), room);

    Request receive = world.Irecv(buffer, 0, 16, MPI.PACKED, left, 0);
    world.Send(ints(rank, 8), 0, 2, MPI.INT, right, 0);
    expect(8, receive.Wait().Get_count(MPI.PACKED));
    world.Sendrecv_replace(buffer, 0, 8, MPI.PACKED, left, 0, right, 0);
    world.Unpack(buffer, 4, room, 0, 1, MPI.INT);
    world.Unpack(buffer, 0, room, 1, 1, MPI.INT);
    expect(ints(8, rank, left), room);

    world.Pack(all(rank, "b".repeat(100 * rank)), 0, 2, MPI.OBJECT, buffer, 0);
    world.Bcast(buffer, 0, 1, MPI.PACKED, 3);
    Object[] objects = new Object[2];
    world.Unpack(
        buffer, world.Unpack(buffer, 0, objects, 1, 1, MPI.OBJECT), objects, 0, 1, MPI.OBJECT);
    expect(all("b".repeat(300), 3), objects);
  }
}
