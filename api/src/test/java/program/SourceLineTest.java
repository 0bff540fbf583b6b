package program;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.Blocks;
import io.verbena.Cartesian;
import io.verbena.Datatype;
import io.verbena.Group;
import io.verbena.Mpi;
import io.verbena.Span;
import io.verbena.layer.Storages;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** Stands outside Verbena's packages, as a user's program does. */
class SourceLineTest {
  @Test
  void refusalsOfValuesNameTheCallAndTheLine() {
    assertNames("Span.of", () -> Span.of(new int[3], 2, 5), "5 INT at offset 2");
    assertNames("Datatype.vector", () -> Datatype.INT.vector(-1, 1, 1), "INT.vector");
    assertNames("Blocks.even", () -> Blocks.even(Span.empty(), 0), "a span cannot");
    assertNames("Cartesian.of", () -> Cartesian.of(0), "no grid");
    assertNames("Group.include", () -> Group.empty().include(1), "1 is not a rank");
  }

  @Test
  void aLayerGetsTheBareCause() {
    assertThatThrownBy(() -> Storages.spanOf(new int[3], 2, Datatype.INT, 5))
        .hasMessageStartingWith("5 INT at offset 2");
  }

  @Test
  void theApiAloneSaysWhatIsMissing() {
    assertThatThrownBy(Mpi::init).hasMessageContaining("depend on io.verbena:verbena");
  }

  private static void assertNames(String call, ThrowingCallable mistake, String cause) {
    assertThatThrownBy(mistake)
        .hasMessageMatching(call + "\\(\\) at SourceLineTest.java:\\d+: " + cause + ".*");
  }
}
