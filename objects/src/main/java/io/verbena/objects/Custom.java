package io.verbena.objects;

import io.verbena.Codec;

/** A class for which the program has its own codec. */
record Custom<U>(Class<U> type, Codec<U> codec) {
  String describe() {
    return "the codec of " + type.getTypeName();
  }
}
