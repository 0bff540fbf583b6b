package io.verbena.ucx;

import io.verbena.linux.Linux;
import io.verbena.spi.Directory;
import io.verbena.spi.Heap;
import io.verbena.spi.Inbox;
import io.verbena.spi.Setting;
import io.verbena.spi.Settings;
import io.verbena.spi.Transport;
import io.verbena.spi.TransportProvider;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Offers the transport over UCX, which it loads only when asked to. Any thread may call. */
public final class UcxProvider implements TransportProvider {
  private static final String NO_DEVICE =
      "UCX has no RDMA device here, and auto takes it only for one. '--transport ucx' uses its"
          + " shared memory, and with --iface its TCP";

  /** For {@link java.util.ServiceLoader}. */
  public UcxProvider() {}

  @Override
  public String name() {
    return "ucx";
  }

  @Override
  public Transport.Survey survey(Settings settings) {
    List<String> facts = new ArrayList<>();
    try {
      requireLinux();
      Library.require();
      facts.add("UCX " + Library.version());
      try (Context context = new Context(Ways.choose(settings, false))) {
        facts.add("transports and devices: " + String.join(", ", names(context)));
        requireFit(context, settings);
        LockedMemory.budget(context);
        Worker.create(context).close();
      }
      return new Transport.Survey(facts, null);
    } catch (IOException e) {
      return new Transport.Survey(facts, e.getMessage());
    }
  }

  @Override
  public Transport open(Directory job, Settings settings, Heap heap, Inbox inbox)
      throws IOException {
    requireLinux();
    if (isAuto(settings) && Machine.activePorts().isEmpty()) {
      throw new IOException(NO_DEVICE);
    }
    Library.require();
    Context context = new Context(Ways.choose(settings, job.spansHosts()));
    try {
      requireFit(context, settings);
      return new UcxTransport(context, job, settings, heap, inbox);
    } catch (IOException | RuntimeException e) {
      context.close();
      throw e;
    }
  }

  private static List<String> names(Context context) {
    return context.resources.stream().map(Context.Resource::toString).toList();
  }

  private static boolean isAuto(Settings settings) {
    return settings.get(Setting.TRANSPORT).equals(Setting.AUTO);
  }

  private static void requireLinux() throws IOException {
    if (!Linux.isAvailable()) {
      throw new IOException("UCX needs Linux. Use '--transport tcp'");
    }
  }

  private static void requireFit(Context context, Settings settings) throws IOException {
    if (isAuto(settings) && !context.has(Medium.RDMA)) {
      throw new IOException(NO_DEVICE);
    }
    if (context.media.isEmpty()) {
      throw new IOException(
          "none of " + names(context) + " carries messages between ranks. " + Context.remedy());
    }
    for (Context.Resource resource : context.resources) {
      if (resource.medium() == Medium.RDMA
          && Machine.isSoftRoce(resource.device())
          && Library.version().startsWith("1.13.")) {
        throw new IOException(
            "UCX "
                + Library.version()
                + " aborts on the Soft-RoCE device "
                + resource.device()
                + ". Put UCX 1.22 on LD_LIBRARY_PATH, or leave the device out with"
                + " UCX_TLS=sm,tcp");
      }
    }
  }
}
