package app;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.verbena.Communicator;
import io.verbena.testing.MpiTest;
import java.util.List;

class RanksTest {
  private record Member(int rank, long process) {}

  private static long processesOf(Communicator world) {
    Member own = new Member(world.rank(), ProcessHandle.current().pid());
    List<Member> all = world.objects(Member.class).allGather(own);
    assertEquals(own, all.get(world.rank()));
    return all.stream().map(Member::process).distinct().count();
  }

  @MpiTest(transports = {"shm", "tcp"})
  void threadsShareAProcess(Communicator world) {
    assertEquals(1, processesOf(world));
  }

  @MpiTest(processes = true)
  void processesDoNot(Communicator world) {
    assertEquals(2, processesOf(world));
  }
}
