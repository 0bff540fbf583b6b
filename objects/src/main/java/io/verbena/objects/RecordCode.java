package io.verbena.objects;

import org.jspecify.annotations.Nullable;

/** Writes and reads the components of one record class. {@link RecordCompiler} implements it. */
interface RecordCode {
  void write(Encoder encoder, Output output, Object record);

  Object read(Decoder decoder, Input input, Declared[] components);

  /** The loops are here so that each class has its own, in which the calls are inlined. */
  void writeAll(Encoder encoder, Output output, @Nullable Object[] records, int from, int to);

  void readAll(
      Decoder decoder,
      Input input,
      Declared[] components,
      @Nullable Object[] records,
      int from,
      int to);
}
