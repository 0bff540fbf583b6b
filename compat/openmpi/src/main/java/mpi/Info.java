package mpi;

import io.verbena.Job;
import io.verbena.MpiException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keys with values, in the order in which they were first set. Any thread may call. */
public final class Info implements Freeable, Cloneable {
  private @Nullable Map<String, String> entries;

  public Info() throws MPIException {
    this(Map.of());
  }

  Info(@Nullable Map<String, String> entries) {
    this.entries =
        entries == null ? null : Collections.synchronizedMap(new LinkedHashMap<>(entries));
  }

  /** The hints of an argument. Null stands for {@link MPI#INFO_NULL}. */
  static Map<String, String> hintsOf(@Nullable Info info) {
    return info == null || info.equals(MPI.INFO_NULL) ? Map.of() : new LinkedHashMap<>(info.open());
  }

  static Map<String, String> merged(Map<String, String> hints, @Nullable Info more) {
    Map<String, String> merged = new LinkedHashMap<>(hints);
    merged.putAll(hintsOf(more));
    return merged;
  }

  private Map<String, String> open() {
    if (equals(MPI.INFO_ENV)) {
      return environment();
    }
    Map<String, String> open = entries;
    if (open == null) {
      throw Refusal.ofNull(MPI.ERR_INFO, "info");
    }
    return open;
  }

  /** Those of MPI's keys that this rank knows a value for. */
  private static Map<String, String> environment() {
    Map<String, String> known = new LinkedHashMap<>();
    ProcessHandle.Info process = ProcessHandle.current().info();
    process.command().ifPresent(command -> known.put("command", command));
    process.arguments().ifPresent(words -> known.put("argv", String.join(" ", words)));
    Job job = Session.jobIfRunning();
    if (job != null) {
      known.put("maxprocs", Integer.toString(job.world().size()));
      known.put("soft", Integer.toString(job.world().size()));
      known.put("host", job.hostName());
      known.put(
          "thread_level",
          "MPI_THREAD_"
              + List.of("SINGLE", "FUNNELED", "SERIALIZED", "MULTIPLE").get(Session.threadLevel()));
    }
    known.put("arch", System.getProperty("os.arch"));
    known.put("wdir", System.getProperty("user.dir"));
    return known;
  }

  private Map<String, String> changeable() {
    if (equals(MPI.INFO_ENV)) {
      throw new Refusal(MPI.ERR_INFO, "INFO_ENV cannot be changed or freed");
    }
    return open();
  }

  private static String checked(@Nullable String key) {
    if (key == null || key.isEmpty() || key.length() > MPI.MAX_INFO_KEY) {
      throw new Refusal(
          MPI.ERR_INFO_KEY,
          "a key has 1 to " + MPI.MAX_INFO_KEY + " characters, unlike '" + key + "'");
    }
    return key;
  }

  public void set(String key, String value) throws MPIException {
    try {
      if (value == null || value.length() > MPI.MAX_INFO_VAL) {
        throw new Refusal(
            MPI.ERR_INFO_VALUE,
            "the value of '"
                + key
                + "' is null, or longer than "
                + MPI.MAX_INFO_VAL
                + " characters");
      }
      changeable().put(checked(key), value);
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  /** Null if the key is not set. */
  public @Nullable String get(String key) throws MPIException {
    try {
      return open().get(checked(key));
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public void delete(String key) throws MPIException {
    try {
      if (changeable().remove(checked(key)) == null) {
        throw new Refusal(MPI.ERR_INFO_NOKEY, "the key '" + key + "' is not set");
      }
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public int size() throws MPIException {
    try {
      return open().size();
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public String getKey(int i) throws MPIException {
    try {
      List<String> keys = new ArrayList<>(open().keySet());
      if (i < 0 || i >= keys.size()) {
        throw new Refusal(
            i < 0 ? MPI.ERR_ARG : MPI.ERR_INFO_KEY,
            "there is no key " + i + " among " + keys.size());
      }
      return keys.get(i);
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public Info dup() throws MPIException {
    try {
      return new Info(open());
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  @Override
  public Info clone() {
    return Errors.unchecked(this::dup);
  }

  @Override
  public void free() throws MPIException {
    try {
      changeable();
      entries = null;
    } catch (MpiException e) {
      throw Errors.raiseUnowned(e);
    }
  }

  public boolean isNull() {
    return entries == null && !equals(MPI.INFO_ENV);
  }
}
