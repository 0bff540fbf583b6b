package io.verbena;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

final class Refusals {
  private Refusals() {}

  static void assertRefused(ThrowingCallable call, ErrorKind kind, String... phrases) {
    assertThatExceptionOfType(MpiException.class)
        .isThrownBy(call)
        .withMessageContainingAll(phrases)
        .satisfies(refusal -> assertThat(refusal.kind()).isEqualTo(kind));
  }
}
