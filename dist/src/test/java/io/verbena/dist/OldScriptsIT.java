package io.verbena.dist;

import static io.verbena.dist.Launch.concat;
import static io.verbena.dist.Launch.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.dist.Launch.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands of {@code bin/compat}, and the choice of a dialect. */
class OldScriptsIT {
  private static final String FOR_OPEN_MPI =
      """
      import mpi.*;
      public class Open {
        public static void main(String[] args) throws Exception {
          MPI.Init(args);
          String place = MPI.COMM_WORLD.getRank() + "/" + MPI.COMM_WORLD.getSize();
          System.out.println(place + " " + System.getenv("WORD") + " " + String.join(",", args));
          MPI.Finalize();
        }
      }
      """;

  /** Its main class does not show the dialect. */
  private static final String FOR_MPJ =
      """
      import mpi.*;
      public class Express {
        public static void main(String[] args) throws Exception {
          Part.report(String.join(",", args) + " " + String.join(",", MPI.Init(args)));
          MPI.Finalize();
        }
      }
      class Part {
        static void report(String text) throws Exception {
          System.out.println(MPI.COMM_WORLD.Rank() + " " + text + " " + System.getProperty("key"));
        }
      }
      """;

  @TempDir static Path folder;

  private static Result script(String line) throws Exception {
    List<String> words = List.of(line.split(" ", -1));
    String command = Launch.ROOT.resolve("bin/compat").resolve(words.getFirst()).toString();
    return run(folder, concat(List.of(command), words.subList(1, words.size())));
  }

  @BeforeAll
  static void compile() throws Exception {
    Files.writeString(folder.resolve("Open.java"), FOR_OPEN_MPI);
    Files.writeString(folder.resolve("Express.java"), FOR_MPJ);
    assertThat(script("mpijavac -d open Open.java").lines()).isEmpty();
    assertThat(script("mpijavac --api mpj -cp . -d mpj Express.java").lines()).isEmpty();
    String[] jar = {"-cfe", folder + "/app.jar", "Express", "-C", folder + "/mpj", "."};
    assertThat(ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, jar))
        .isZero();
  }

  @Test
  void mpirunTakesAnOpenMpiCommandLine() throws Exception {
    Result result =
        script(
            "mpirun --allow-run-as-root --oversubscribe --mca btl self --mca pml ob1 --tag-output"
                + " -x WORD=one -np 1 Open.java a : -np 2 -wdir open -env WORD two env java Open");
    assertThat(result.out().lines())
        .containsExactlyInAnyOrder(
            "[1,0]<stdout>:0/3 one a", "[1,1]<stdout>:1/3 two ", "[1,2]<stdout>:2/3 two ");
    assertThat(result.error().lines()).singleElement().asString().contains("--mca");
    assertThat(result.exitCode()).isZero();
    assertThat(script("mpiexec -n 2 -l printenv PMI_RANK").lines())
        .containsExactlyInAnyOrder("[0] 0", "[1] 1");
  }

  @Test
  void mpjrunGivesThreeLeadingArgumentsAndReadsItsMachines() throws Exception {
    assertThat(script("mpjrun.sh -np 2 -dev multicore -Dkey=v -jar app.jar a : -np").lines())
        .containsExactlyInAnyOrder(
            "0 0,2,smpdev,a,:,-np a,:,-np v", "1 1,2,smpdev,a,:,-np a,:,-np v");
    Files.writeString(folder.resolve("machines"), "a\r\nb\r\n");
    assertThat(script("mpjrun.sh -np 3 -dev niodev -dport 1 --dry-run -cp mpj Express").lines())
        .containsExactly(
            "rank 0 on a by ssh: Express",
            "rank 1 on a by ssh: Express",
            "rank 2 on b by ssh: Express");
    assertThat(script("mpjrun.sh -dev other Express").error()).contains("must be multicore");
  }

  @Test
  void aProgramInTheOtherDialectGetsOneMessageThatNamesTheFlag() throws Exception {
    for (String line :
        List.of(
            "mpiexec -n 2 Express.java",
            "mpiexec -n 2 -cp mpj Express",
            "mpiexec -n 2 app.jar",
            "mpjrun.sh -np 2 Open.java",
            "mpjrun.sh -np 2 -cp open Open")) {
      Result result = script(line);
      result.expectFailure(line.startsWith("mpiexec") ? "--api mpj" : "--api openmpi");
      assertThat(result.error() + result.out()).as(line).hasLineCount(1);
    }
  }
}
