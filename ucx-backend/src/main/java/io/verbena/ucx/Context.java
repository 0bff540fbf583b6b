package io.verbena.ucx;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.verbena.spi.Memory;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.openucx.jucx.UcxException;
import org.openucx.jucx.ucp.UcpContext;
import org.openucx.jucx.ucp.UcpParams;

/** A rank's UCP context, and the transports and devices that UCX has found for it. */
final class Context implements AutoCloseable {
  /** One transport on one device. */
  record Resource(String transport, String device) {
    @Nullable Medium medium() {
      return Medium.of(transport);
    }

    @Override
    public String toString() {
      return transport + "/" + device;
    }
  }

  final UcpContext ucp;
  final List<Resource> resources = new ArrayList<>();
  final Set<Medium> media = EnumSet.noneOf(Medium.class);

  /**
   * @param configuration values of UCX's variables, without their prefix
   */
  Context(Map<String, String> configuration) throws IOException {
    Library.require();
    UcpParams features =
        new UcpParams().requestAmFeature().requestRmaFeature().requestWakeupFeature();
    configuration.forEach(features::setConfig);
    try {
      ucp = VersionWarning.hiddenDuring(() -> new UcpContext(features));
    } catch (UcxException e) {
      throw new IOException("UCX did not start (" + e.getMessage() + "). " + remedy(), e);
    }
    // UCP has no query for these, only lines such as "# resource 1 : md 1 ... tcp/lo".
    for (String line : description().lines().toList()) {
      String[] names = line.substring(line.lastIndexOf(' ') + 1).split("/", 2);
      if (line.contains(" resource ") && names.length == 2) {
        resources.add(new Resource(names[0], names[1]));
        Medium medium = resources.getLast().medium();
        if (medium != null) {
          media.add(medium);
        }
      }
    }
  }

  static String remedy() {
    return "Check UCX_TLS and UCX_NET_DEVICES against 'ucx_info -d'";
  }

  boolean has(Medium medium) {
    return media.contains(medium);
  }

  private String description() {
    try (Arena arena = Arena.ofConfined()) {
      long text = arena.allocate(JAVA_LONG).address();
      long length = arena.allocate(JAVA_LONG).address();
      long stream = Native.call(Native.libc("open_memstream"), text, length, 0, 0);
      if (stream == 0) {
        throw new OutOfMemoryError("open_memstream");
      }
      Native.call(Ucp.PRINT_CONTEXT, ucp.getNativeId(), stream, 0, 0);
      Native.call(Native.libc("fclose"), stream);
      String description = Native.string(Memory.getLong(text));
      Native.call(Native.libc("free"), Memory.getLong(text));
      return description;
    }
  }

  @Override
  public void close() {
    ucp.close();
  }
}
