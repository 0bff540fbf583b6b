package io.verbena.core;

import io.verbena.ErrorKind;
import io.verbena.MpiException;
import io.verbena.spi.Ports;
import io.verbena.spi.Settings;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** What a rank has beyond its job: ports, published names and spawned jobs. Any thread may call. */
final class Outside {
  private final Engine engine;
  private final Settings settings;
  private final Names names;
  private final List<Offspring> offspring = new CopyOnWriteArrayList<>();
  private final Map<String, Ports.Port> ports = new ConcurrentHashMap<>();

  Outside(Engine engine, Settings settings) {
    this.engine = engine;
    this.settings = settings;
    names = new Names(settings, engine.routes.seat.machine());
  }

  String openPort() {
    try {
      Ports.Port port = service(Ports.class).open(settings, true);
      ports.put(port.name(), port);
      return port.name();
    } catch (IOException e) {
      throw new Fault(ErrorKind.PORT, String.valueOf(e.getMessage()), e)
          .inCall(engine.rank, "openPort()");
    }
  }

  Ports.Port port(@Nullable String name) throws IOException {
    Ports.Port port = name == null ? null : ports.get(name);
    if (port == null) {
      throw new IOException("the root has no open port of that name");
    }
    return port;
  }

  Ports.Line dial(@Nullable String name) throws IOException {
    if (name == null) {
      throw new IOException("the root names no port");
    }
    return service(Ports.class).dial(name.strip(), settings);
  }

  void add(Offspring job) {
    offspring.removeIf(Offspring::hasEndedWell);
    offspring.add(job);
  }

  /** Waits for the jobs that this rank has spawned, and gives the first failure, or null. */
  @Nullable Fault awaitOffspring() {
    for (Offspring job : offspring) {
      String failure = job.awaitEnd();
      if (failure != null) {
        return new Fault(
            ErrorKind.SPAWN, "a job that this rank has spawned has failed: " + failure);
      }
    }
    return null;
  }

  void closePort(String name) {
    Ports.Port port = ports.remove(name);
    if (port == null) {
      throw new Fault(ErrorKind.PORT, "this rank has no open port of that name")
          .inCall(engine.rank, "closePort()");
    }
    port.close();
  }

  void publishName(String service, String port) {
    try {
      names.publish(service, port);
    } catch (IOException e) {
      throw refuseName("publishName", service, e);
    }
  }

  void unpublishName(String service) {
    try {
      names.unpublish(service);
    } catch (IOException e) {
      throw refuseName("unpublishName", service, e);
    }
  }

  @Nullable String lookUpName(String service) {
    try {
      return names.lookUp(service);
    } catch (IOException e) {
      throw refuseName("lookUpName", service, e);
    }
  }

  private MpiException refuseName(String call, String service, IOException cause) {
    // The JDK's own exceptions give the path as their message, and the cause as their class.
    return new Fault(
            ErrorKind.NAME,
            cause instanceof FileSystemException
                ? cause.toString()
                : String.valueOf(cause.getMessage()),
            cause)
        .inCall(engine.rank, call + "(" + service + ")");
  }

  /** Closes the ports, so that nobody waits for a rank that has finished. */
  void withdraw() {
    ports.values().forEach(Ports.Port::close);
    names.close();
  }

  void close() {
    withdraw();
    offspring.forEach(Offspring::end);
  }

  static <T> T service(Class<T> type) throws IOException {
    for (T found : ServiceLoader.load(type, Outside.class.getClassLoader())) {
      return found;
    }
    throw new IOException("no jar on the class path provides " + type.getName());
  }
}
