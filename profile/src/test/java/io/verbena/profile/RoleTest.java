package io.verbena.profile;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Collectives;
import io.verbena.ObjectOperations;
import io.verbena.Operations;
import io.verbena.Window;
import java.lang.reflect.Method;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Roles go by name, so a method that is added or renamed could lose its traffic unnoticed. */
class RoleTest {
  @Test
  void everyCallThatMovesDataHasARole() {
    assertThat(
            Stream.of(
                    Collectives.class, Operations.class, ObjectOperations.class, Window.Async.class)
                .flatMap(type -> Stream.of(type.getMethods()))
                .filter(method -> Role.of(method) == Role.OTHER)
                .map(Method::getName))
        .containsExactly("reduceLocal");
  }
}
