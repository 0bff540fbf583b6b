package io.verbena;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/**
 * The program's own encoding of a class, for {@link ObjectChannel#with}. It never sees null. Any
 * thread may call it, several at once, and it must not communicate. The streams serve only during
 * the call.
 *
 * @param <T> the class
 */
public interface Codec<T> {
  /** Writes a value that {@link #read} can make a copy from. */
  void write(T value, DataOutputStream output) throws IOException;

  /** Reads all that {@link #write} wrote. The stream ends there. */
  T read(DataInputStream input) throws IOException;
}
