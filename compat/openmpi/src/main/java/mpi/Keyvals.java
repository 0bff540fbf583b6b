package mpi;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** The attribute keys of one kind of object. Any thread may call. */
final class Keyvals {
  static final Keyvals OF_COMMUNICATORS = new Keyvals("communicators");
  static final Keyvals OF_DATATYPES = new Keyvals("datatypes");
  static final Keyvals OF_WINDOWS = new Keyvals("windows");

  /** No key is given out twice, and none is one of the predefined. */
  private static final AtomicInteger NEXT = new AtomicInteger(100);

  private final String kind;
  private final Set<Integer> keys = ConcurrentHashMap.newKeySet();

  private Keyvals(String kind) {
    this.kind = kind;
  }

  int create() {
    int key = NEXT.getAndIncrement();
    keys.add(key);
    return key;
  }

  void free(int key) throws MPIException {
    Errors.unowned().run(() -> keys.remove(checked(key)));
  }

  int checked(int key) {
    if (!keys.contains(key)) {
      throw new Refusal(
          MPI.ERR_KEYVAL, key + " is not a key that the program has created for " + kind);
    }
    return key;
  }
}
