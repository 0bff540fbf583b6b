package io.verbena.dist;

import static io.verbena.dist.Launch.job;
import static io.verbena.dist.Launch.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.spi.ProcessManager;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProcessManagerIT {
  @TempDir Path folder;

  static class Exchange {
    static String valueOf(int rank) {
      return ("é \n" + rank).repeat(20_000);
    }

    static void main() throws Exception {
      ProcessManager manager = Rank.join();
      int next = (manager.rank() + 1) % manager.size();
      manager.put("key", valueOf(manager.rank()));
      Thread.currentThread().interrupt();
      manager.barrier();
      boolean right = Thread.interrupted();
      manager.bindCallingThread();

      // Rank 0 holds this barrier up until the others have asked from behind it.
      Thread waiter = Thread.ofPlatform().unstarted(manager::barrier);
      if (manager.rank() == 0) {
        while (manager.get(manager.size() - 1, "asked") == null) {
          Thread.sleep(10);
        }
      }
      waiter.start();
      while (manager.rank() != 0 && waiter.isAlive() && LockSupport.getBlocker(waiter) == null) {
        Thread.sleep(1);
      }
      right &= valueOf(next).equals(manager.get(next, "key")) && manager.get(next, "no") == null;
      manager.put("asked", "");
      waiter.join();
      IO.println(right + " " + manager.size() + " " + HexFormat.of().formatHex(manager.secret()));
      manager.finish();
    }
  }

  @Test
  void ranksShareValuesAndASecretThatIsNewForEachJob() throws Exception {
    List<String> first = run(folder, job("-n 3", Exchange.class)).lines();
    assertThat(first).hasSize(3).containsOnly(first.getFirst());
    assertThat(first.getFirst()).matches("true 3 \\p{XDigit}{64}");
    assertThat(run(folder, job("-n 3", Exchange.class)).lines()).doesNotContain(first.getFirst());
  }

  @Test
  void ranksLoadNoPicocli() throws Exception {
    assertThat(run(folder, job("-n 2 -verbose:class", Exchange.class)).out())
        .contains("true 2 ")
        .doesNotContain("picocli");
  }

  static class Parent {
    static void main(String[] arguments) throws Exception {
      if (arguments.length > 0) {
        IO.println("child joined: " + (Rank.join() != null));
        return;
      }
      String java = System.getProperty("java.home") + "/bin/java";
      String path = System.getProperty("java.class.path");
      new ProcessBuilder(java, "-cp", path, Parent.class.getName(), "child")
          .inheritIO()
          .start()
          .waitFor();
      ProcessManager manager = Rank.join();
      manager.barrier();
      manager.finish();
    }
  }

  @Test
  void aJvmThatARankStartsIsNoRank() throws Exception {
    assertThat(run(folder, job("-n 2", Parent.class)).lines())
        .containsExactly("child joined: false", "child joined: false");
  }
}
