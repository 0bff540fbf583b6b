package io.verbena.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.verbena.Communicator;
import io.verbena.Op;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rest of JUnit works alike whether ranks are threads or processes. */
class LifecycleTest {
  private static final String PROPERTY = "lifecycle.runner";
  private static int classSetUps;

  private final List<String> steps = new ArrayList<>();
  private final Path given;
  @TempDir private Path folder;
  private int rank = -1;

  LifecycleTest(@TempDir Path given) {
    this.given = given;
    steps.add("made");
  }

  @BeforeAll
  static void setUpClass() {
    classSetUps++;
    System.getProperties().putIfAbsent(PROPERTY, "" + ProcessHandle.current().pid());
  }

  @BeforeEach
  void setUp(Communicator world) {
    rank = world.rank();
    steps.add("outer before");
  }

  @AfterEach
  void tearDown(Communicator world) {
    assertThat(steps)
        .containsExactly("made", "outer before", "inner before", "test", "inner after");
    assertThat(world.rank()).isEqualTo(rank);
  }

  abstract class Inner {
    @BeforeEach
    void setUpInner() throws IOException {
      Files.writeString(folder.resolve("of " + rank), "before");
      steps.add("inner before");
    }

    @AfterEach
    void tearDownInner() {
      steps.add("inner after");
    }

    /** Gives the number of ranks that live in the JVM that JUnit was started in. */
    long check(Communicator world, Path another) throws IOException {
      assertThat(rank).isEqualTo(world.rank());
      assertThat(classSetUps).isOne();
      Files.writeString(another.resolve("of " + rank), "test");
      Files.writeString(given.resolve("of " + rank), "test");
      world.barrier();
      assertThat(given.toFile().list()).hasSize(world.size());
      assertThat(folder.toFile().list()).hasSize(world.size());
      assertThat(another.toFile().list()).hasSize(world.size());
      assertThat(folder.resolve("of 0")).hasContent("before");
      steps.add("test");
      boolean isHome = Long.getLong(PROPERTY) == ProcessHandle.current().pid();
      return world.allReduceLong(isHome ? 1 : 0, Op.SUM);
    }
  }

  @Nested
  class AsThreads extends Inner {
    @MpiTest(ranks = {1, 3})
    void eachRankHasItsOwnFieldsAndTheSameFolders(Communicator world, @TempDir Path another)
        throws IOException {
      assertThat(check(world, another)).isEqualTo(world.size());
    }
  }

  @Nested
  @Tag("slow")
  class AsProcesses extends Inner {
    @ParameterizedTest
    @ValueSource(strings = "argument")
    @MpiTest(processes = true, jvmOptions = "-Dgiven=argument", transports = "tcp")
    void eachRankHasItsOwnFieldsAndTheSameFolders(
        String word, Communicator world, @TempDir Path another) throws IOException {
      assertThat(check(world, another)).isZero();
      assertThat(System.getProperty("given")).isEqualTo(word);
      assertThat(System.getProperty("verbena.transport")).isEqualTo("tcp");
    }
  }
}
