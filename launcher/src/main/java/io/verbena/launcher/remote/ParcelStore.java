package io.verbena.launcher.remote;

import static io.verbena.launcher.rank.ControlMessage.ALL;

import io.verbena.launcher.rank.ControlMessage;
import io.verbena.launcher.rank.ControlMessage.Kind;
import io.verbena.launcher.support.CacheFolder;
import io.verbena.launcher.support.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;

/**
 * An agent's side of shipping. A {@link Parcel} that the host shares with the launcher is used in
 * place. Any other is kept in a folder named by its content, which appears by renaming and never
 * changes. For the thread that receives from the wire.
 */
final class ParcelStore {
  private static final Duration KEPT_UNUSED = Duration.ofDays(30);

  /** One of the launcher's parcels, by its path there. */
  record Offer(Path path, String stamp) {
    static Offer read(Words.Reader in) {
      return new Offer(in.path(), in.text());
    }

    void write(Words.Writer out) {
      out.add(path);
      out.add(stamp);
    }
  }

  private final Path folder = CacheFolder.ofUser(System.getenv(), "shipped");
  private final Wire wire;

  ParcelStore(Wire wire) {
    this.wire = wire;
  }

  /** Gives what tells, from a path at the launcher, the path here. Two round trips at most. */
  UnaryOperator<Path> obtain(List<Offer> offers) throws IOException {
    Map<Path, Path> places = new HashMap<>();
    for (int number = 0; number < offers.size(); number++) {
      Path path = offers.get(number).path();
      if (Files.exists(path) && Parcel.of(path).stamp().equals(offers.get(number).stamp())) {
        places.put(path, path);
      } else {
        wire.send(new ControlMessage(Kind.NAME, ALL, number));
      }
    }
    List<Path> fetched = new ArrayList<>();
    while (places.size() + fetched.size() < offers.size()) {
      ControlMessage reply = next();
      Path path = offers.get(reply.number()).path();
      Path entry = folder.resolve(reply.text());
      CacheFolder.markUsed(entry);
      if (Files.exists(Parcel.placeIn(entry, path))) {
        places.put(path, Parcel.placeIn(entry, path));
      } else {
        wire.send(new ControlMessage(Kind.FETCH, ALL, reply.number()));
        fetched.add(path);
      }
    }
    if (!fetched.isEmpty()) {
      CacheFolder.deleteUnused(folder, KEPT_UNUSED);
    }
    for (Path path : fetched) {
      places.put(path, receive(path));
    }
    return path -> placeOf(path, places);
  }

  /** Verbena's jars lie within a parcel. */
  private static Path placeOf(Path path, Map<Path, Path> places) {
    for (Path parcel = path; parcel != null; parcel = parcel.getParent()) {
      Path place = places.get(parcel);
      if (place != null) {
        return place.resolve(parcel.relativize(path));
      }
    }
    return path;
  }

  /** It is named by what came, since a file may have changed after the launcher named it. */
  private Path receive(Path original) throws IOException {
    Path draft = Files.createDirectories(folder.resolve(UUID.randomUUID() + ".draft"));
    Path root = Parcel.placeIn(draft, original);
    try {
      List<String> files = new ArrayList<>();
      for (ControlMessage piece = next(); piece.kind() == Kind.FILE; piece = next()) {
        Path file = root.resolve(piece.key());
        if (files.isEmpty() || !files.getLast().equals(piece.key())) {
          files.add(piece.key());
          Files.createDirectories(file.getParent());
          Files.createFile(file).toFile().setExecutable(piece.number() == 1);
        }
        Files.write(file, piece.data(), StandardOpenOption.APPEND);
      }
      if (files.isEmpty()) {
        Files.createDirectory(root);
      }
      Path entry = folder.resolve(Parcel.nameOf(root, files));
      // If it is there already, another agent has just received the same.
      if (!draft.toFile().renameTo(entry.toFile()) && !Files.isDirectory(entry)) {
        throw new IOException("cannot rename " + draft + " to " + entry);
      }
      return Parcel.placeIn(entry, original);
    } finally {
      CacheFolder.delete(draft.toFile());
    }
  }

  private ControlMessage next() throws IOException {
    ControlMessage message = wire.receive();
    if (message.kind() == Kind.STOP) {
      throw new IOException("the job has ended");
    }
    return message;
  }
}
