package mpi;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a program has put on a communicator, a datatype or a window. Any thread may call. */
final class Labels {
  private final Keyvals keyvals;
  private final Map<Integer, @Nullable Object> attributes = new HashMap<>(0);
  private String name = "";

  Labels(Keyvals keyvals) {
    this.keyvals = keyvals;
  }

  synchronized String name() {
    return name;
  }

  synchronized void setName(String chosen) {
    if (chosen == null) {
      throw new Refusal(MPI.ERR_ARG, "the name is null");
    }
    name = chosen;
  }

  synchronized @Nullable Object get(int key) {
    return attributes.get(keyvals.checked(key));
  }

  synchronized void set(int key, @Nullable Object value) {
    attributes.put(keyvals.checked(key), value);
  }

  synchronized void delete(int key) {
    attributes.remove(keyvals.checked(key));
  }

  /** A duplicate gets the attributes, but not the name. Nobody else knows of it yet. */
  synchronized void copyTo(Labels duplicate) {
    duplicate.attributes.putAll(attributes);
  }
}
