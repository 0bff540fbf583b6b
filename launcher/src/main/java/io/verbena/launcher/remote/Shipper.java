package io.verbena.launcher.remote;

import static io.verbena.launcher.rank.ControlMessage.ALL;

import io.verbena.launcher.agent.HostPlan;
import io.verbena.launcher.rank.ControlMessage;
import io.verbena.launcher.rank.ControlMessage.Kind;
import io.verbena.launcher.remote.ParcelStore.Offer;
import io.verbena.launcher.support.Pump;
import io.verbena.launcher.support.Words;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/** The launcher's side of shipping to one host. One thread serves, and any may pass it requests. */
public final class Shipper {
  private final Cluster cluster;
  private final Wire wire;
  private final List<Path> paths = new ArrayList<>();
  private final BlockingQueue<ControlMessage> requests = new LinkedBlockingQueue<>();

  public Shipper(Cluster cluster, Wire wire) {
    this.cluster = cluster;
    this.wire = wire;
  }

  /** Takes a NAME or a FETCH. Any other message ends the serving. */
  public void hear(ControlMessage request) {
    requests.add(request);
  }

  /** Sends the plan, and then what the agent asks for of its files. */
  public void serve(HostPlan plan) throws IOException, InterruptedException {
    offer(plan);
    while (true) {
      ControlMessage request = requests.take();
      if (request.kind() != Kind.NAME && request.kind() != Kind.FETCH) {
        return;
      }
      Path path = paths.get(request.number());
      Parcel parcel = cluster.parcelOf(path);
      if (request.kind() == Kind.NAME) {
        cluster.warnIfIncomplete(path);
        wire.send(new ControlMessage(Kind.NAME, ALL, request.number(), parcel.name()));
      } else {
        for (String file : parcel.files()) {
          sendFile(path.resolve(file), file);
        }
        wire.send(request);
      }
    }
  }

  private void offer(HostPlan given) {
    Set<Path> named = new LinkedHashSet<>();
    // Verbena goes as one folder, so that ranks there have all of it to spawn with.
    Path library = given.library().isEmpty() ? null : given.library().getFirst().getParent();
    HostPlan plan =
        given
            .withCommands(command -> command.withClassPath(withManifestPaths(command.classPath())))
            .withFiles(
                path -> {
                  Path absolute = path.toAbsolutePath().normalize();
                  named.add(library != null && absolute.startsWith(library) ? library : absolute);
                  return absolute;
                });
    named.stream().filter(Files::exists).forEach(paths::add);
    Words.Writer out = new Words.Writer();
    plan.write(out);
    out.add(paths.size());
    for (Path path : paths) {
      new Offer(path, cluster.parcelOf(path).stamp()).write(out);
    }
    wire.send(new ControlMessage(Kind.PLAN, ALL, 0, "", out.toBytes()));
  }

  private void sendFile(Path path, String name) throws IOException, InterruptedException {
    if (!Files.isReadable(path)) {
      return;
    }
    int executable = Files.isExecutable(path) ? 1 : 0;
    try (InputStream in = Files.newInputStream(path)) {
      byte[] piece;
      do {
        piece = in.readNBytes(Pump.CHUNK_BYTES);
        wire.sendWhenRoom(new ControlMessage(Kind.FILE, ALL, executable, name, piece));
      } while (piece.length == Pump.CHUNK_BYTES);
    }
  }

  /** A jar that is moved no longer finds what its manifest's {@code Class-Path} names. */
  private static List<Path> withManifestPaths(List<Path> classPath) {
    Set<Path> whole = new LinkedHashSet<>();
    classPath.forEach(entry -> addWithManifestPath(entry, whole));
    return List.copyOf(whole);
  }

  private static void addWithManifestPath(Path entry, Set<Path> whole) {
    if (!whole.add(entry.toAbsolutePath().normalize()) || !Files.isRegularFile(entry)) {
      return;
    }
    try (JarFile jar = new JarFile(entry.toFile(), false)) {
      Manifest manifest = jar.getManifest();
      String path =
          manifest == null
              ? null
              : manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
      URI base = entry.toRealPath().toUri();
      for (String word : (path == null ? "" : path).split("\\s+", -1)) {
        if (!word.isEmpty()) {
          addWithManifestPath(Path.of(base.resolve(word)), whole);
        }
      }
    } catch (IOException | RuntimeException unreadable) {
      // The JVM, too, passes over an entry that is no jar or a word that is no file's URL.
    }
  }
}
