package io.verbena.collectives;

import static io.verbena.collectives.Area.DATA;
import static io.verbena.collectives.Area.RESULT;
import static io.verbena.collectives.Area.WORK;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.verbena.collectives.Simulator.Mode;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** The simulator finds the faults that it is there for. */
class SimulatorTest {
  private final Slice data = Slice.part(DATA, 0);
  private final Slice result = Slice.part(RESULT, 0);
  private final Slice work = Slice.part(WORK, 0);

  @Test
  void sendsThatNeedABuffer() {
    expect(
        "deadlock",
        Kind.ALL_REDUCE,
        Mode.APART,
        plan -> {
          plan.send(plan.ahead(1), data);
          plan.await();
          plan.receive(plan.ahead(1), work);
          plan.await();
        });
  }

  @Test
  void receivingOverWhatIsBeingSent() {
    expect("in flight", Kind.ALL_REDUCE, Mode.IN_PLACE, plan -> swap(plan, result));
  }

  @Test
  void operandsOutOfOrder() {
    expect(
        "rank 1 has a wrong result",
        Kind.ALL_REDUCE,
        Mode.APART,
        plan -> {
          swap(plan, work);
          plan.copy(plan.reduce(data, work, work), result);
        });
  }

  @Test
  void changingWhatIsShown() {
    expect(
        "writes what is shown",
        Kind.ALL_REDUCE,
        Mode.SHARING,
        plan -> {
          plan.copy(data, work);
          plan.meet(work, Slice.NONE);
          plan.copy(data, result);
        });
  }

  @Test
  void aBarrierThatOnlyOneWaitsIn() {
    expect(
        "leave a barrier early",
        Kind.BARRIER,
        Mode.APART,
        plan -> TreeGather.signal(plan, Tree.binomial(plan, 0)));
  }

  private void swap(Builder plan, Slice inbox) {
    plan.send(plan.ahead(1), data);
    plan.receive(plan.ahead(1), inbox);
    plan.await();
  }

  private static void expect(String breach, Kind kind, Mode mode, Consumer<Builder> algorithm) {
    Job job = new Job(kind, Job.Layout.SHARED.teams(2), 0, false, 8);
    Trial trial =
        new Trial(
            job,
            job.each(
                rank -> {
                  Builder plan = new Builder(rank, 2);
                  algorithm.accept(plan);
                  return plan.build("faulty", 1, Long.MAX_VALUE, DATA);
                }));
    assertThatThrownBy(() -> trial.run(mode, 4)).hasMessageContaining(breach);
  }
}
