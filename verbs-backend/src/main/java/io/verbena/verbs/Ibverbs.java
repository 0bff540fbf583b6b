package io.verbena.verbs;

import static io.verbena.verbs.Native.Function.IBV_CLOSE_DEVICE;
import static io.verbena.verbs.Native.Function.IBV_FORK_INIT;
import static io.verbena.verbs.Native.Function.IBV_FREE_DEVICE_LIST;
import static io.verbena.verbs.Native.Function.IBV_GET_DEVICE_LIST;
import static io.verbena.verbs.Native.Function.IBV_GET_DEVICE_NAME;
import static io.verbena.verbs.Native.Function.IBV_OPEN_DEVICE;
import static io.verbena.verbs.Native.Function.IBV_QUERY_DEVICE;
import static io.verbena.verbs.Native.Function.IBV_QUERY_PORT;
import static io.verbena.verbs.Native.Function._IBV_QUERY_GID_EX;

import io.verbena.spi.Memory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The devices that libibverbs finds. One thread at a time may call. */
final class Ibverbs implements Device.Driver {
  /** A route names its GID by one byte. */
  private static final int MOST_GIDS = 256;

  private static final int MOST_MESSAGE_BYTES = 1 << 30;
  private static final int MOST_READS = 16;

  private final Native library;
  private final Struct struct = new Struct();

  Ibverbs(Native library) {
    this.library = library;
    synchronized (Ibverbs.class) {
      // It fails only if other code has registered memory already, and then nothing helps.
      library.call(IBV_FORK_INIT, 0);
    }
  }

  /** A device that cannot be opened is left out, unless there is no other. */
  @Override
  public List<Port> ports() throws IOException {
    List<Port> ports = new ArrayList<>();
    IOException refusal = null;
    long list = library.call(IBV_GET_DEVICE_LIST, 0);
    for (long device : devicesOf(list)) {
      try {
        addPorts(device, ports);
      } catch (IOException e) {
        refusal = e;
      }
    }
    free(list);
    if (ports.isEmpty() && refusal != null) {
      throw refusal;
    }
    return ports;
  }

  @Override
  public Device open(Choice choice, int completions, int sharedReceives) throws IOException {
    long list = library.call(IBV_GET_DEVICE_LIST, 0);
    try {
      for (long device : devicesOf(list)) {
        if (nameOf(device).equals(choice.port().device())) {
          return new IbverbsDevice(
              library.forAnotherThread(), openContext(device), choice, completions, sharedReceives);
        }
      }
      throw new IOException("the device has gone");
    } finally {
      free(list);
    }
  }

  /** Without the kernel's support there is no list at all. */
  private static List<Long> devicesOf(long list) {
    List<Long> devices = new ArrayList<>();
    for (long entry = list; entry != 0 && Memory.getLong(entry) != 0; entry += Long.BYTES) {
      devices.add(Memory.getLong(entry));
    }
    return devices;
  }

  private void free(long list) {
    if (list != 0) {
      library.call(IBV_FREE_DEVICE_LIST, list);
    }
  }

  private String nameOf(long device) {
    return Memory.ALL.getString(library.call(IBV_GET_DEVICE_NAME, device));
  }

  private long openContext(long device) throws IOException {
    long context = library.call(IBV_OPEN_DEVICE, device);
    if (context == 0) {
      String cause = library.failure(IBV_OPEN_DEVICE).getMessage();
      throw new IOException(
          nameOf(device) + ": " + cause + "; this user needs access to /dev/infiniband");
    }
    return context;
  }

  private void addPorts(long device, List<Port> ports) throws IOException {
    long context = openContext(device);
    try {
      Struct attributes = new Struct();
      library.require(IBV_QUERY_DEVICE, context, attributes.address(), 0);
      for (int port = 1; port <= attributes.unsignedByte(Abi.DEVICE_PORT_COUNT); port++) {
        ports.add(queryPort(nameOf(device), context, port, attributes));
      }
    } finally {
      library.call(IBV_CLOSE_DEVICE, context);
    }
  }

  private Port queryPort(String name, long context, int number, Struct device) throws IOException {
    Struct port = new Struct();
    library.require(IBV_QUERY_PORT, context, number, port.address());
    List<Gid> gids = new ArrayList<>();
    for (int index = 0; index < Math.min(port.getInt(Abi.PORT_GID_COUNT), MOST_GIDS); index++) {
      Gid gid = queryGid(library, struct, context, number, index);
      if (gid != null) {
        gids.add(gid);
      }
    }
    boolean isEthernet = port.unsignedByte(Abi.PORT_LINK_LAYER) == Abi.LINK_LAYER_ETHERNET;
    return new Port(
        name,
        number,
        port.getInt(Abi.PORT_STATE),
        isEthernet,
        gigabits(port.unsignedByte(Abi.PORT_WIDTH), port.unsignedByte(Abi.PORT_SPEED)),
        port.unsignedShort(Abi.PORT_LID),
        port.getInt(Abi.PORT_ACTIVE_MTU),
        isEthernet || (port.unsignedByte(Abi.PORT_FLAGS) & Abi.GRH_REQUIRED) != 0,
        gids,
        limitsOf(device, port));
  }

  /** Null if the entry is empty. */
  static @Nullable Gid queryGid(Native library, Struct entry, long context, int port, int index) {
    long result =
        library.call(
            _IBV_QUERY_GID_EX, context, port, index, entry.address(), 0, Abi.GID_ENTRY_BYTES);
    long high = Long.reverseBytes(entry.getLong(0));
    long low = Long.reverseBytes(entry.getLong(Long.BYTES));
    return (int) result != 0 || low == 0
        ? null
        : new Gid(index, entry.getInt(Abi.GID_ENTRY_TYPE), high, low);
  }

  private static Port.Limits limitsOf(Struct device, Struct port) {
    long messageBytes = Integer.toUnsignedLong(port.getInt(Abi.PORT_MAX_MESSAGE));
    int reads =
        Math.min(
            device.getInt(Abi.DEVICE_MAX_QP_RD_ATOM),
            device.getInt(Abi.DEVICE_MAX_QP_INIT_RD_ATOM));
    return new Port.Limits(
        (int) Math.min(messageBytes, MOST_MESSAGE_BYTES),
        device.getLong(Abi.DEVICE_MAX_MR_SIZE),
        device.getInt(Abi.DEVICE_MAX_QP),
        Math.min(reads, MOST_READS),
        device.getInt(Abi.DEVICE_ATOMIC_CAP) != Abi.ATOMIC_NONE);
  }

  private static int gigabits(int width, int speed) {
    int lanes =
        switch (width) {
          case 2 -> 4;
          case 4 -> 8;
          case 8 -> 12;
          case 16 -> 2;
          default -> 1;
        };
    double lane =
        switch (speed) {
          case 2 -> 5;
          case 4, 8 -> 10;
          case 16 -> 14;
          case 32 -> 25;
          case 64 -> 50;
          case 128 -> 100;
          default -> 2.5;
        };
    return (int) (lanes * lane);
  }
}
