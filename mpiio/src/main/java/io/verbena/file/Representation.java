package io.verbena.file;

import io.verbena.Datatype;
import io.verbena.ErrorKind;
import io.verbena.MpiException;
import java.nio.ByteOrder;
import java.util.Locale;

/** How elements are stored in a file. Any thread may use them. */
public enum Representation {
  /** As in this machine's memory. */
  NATIVE,
  /** MPI's portable form: big-endian, and with no padding. */
  EXTERNAL32;

  /** The one with that name in MPI. Its "internal" is {@link #NATIVE}. */
  public static Representation named(String name) {
    return switch (name.strip().toLowerCase(Locale.ROOT)) {
      case "native", "internal" -> NATIVE;
      case "external32" -> EXTERNAL32;
      default ->
          throw new MpiException(
              ErrorKind.UNSUPPORTED,
              "'" + name + "' is not one of the representations native, internal and external32");
    };
  }

  Datatype inFile(Datatype type) {
    return this == NATIVE ? type : type.unpadded();
  }

  boolean reversesBytes() {
    return this == EXTERNAL32 && ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN);
  }

  /** Its name in MPI. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
