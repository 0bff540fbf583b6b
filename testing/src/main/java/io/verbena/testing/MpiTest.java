package io.verbena.testing;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Marks a test that every rank of a job runs, at the same time and each on a thread of its own. It
 * takes the place of {@code @Test}, or stands beside {@code @ParameterizedTest} or
 * {@code @RepeatedTest}.
 *
 * {@snippet :
 * @MpiTest(ranks = {1, 4})
 * void everyRankIsCounted(Communicator world) {
 *   assertEquals(world.size(), world.allReduceLong(1, Op.SUM));
 * }
 * }
 *
 * <p>Each rank has its own instance of the test's class, on which it runs the {@code @BeforeEach}
 * methods, the test and the {@code @AfterEach} methods. Any of these may take the world as a
 * parameter. A {@code @TempDir} is one folder for all ranks. The test fails as a {@link TestJob}
 * does: with the exception of the rank that failed first, or with the report of a deadlock.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@TestTemplate
@ExtendWith(MpiTestExtension.class)
public @interface MpiTest {
  /** The test runs once for each of these job sizes. */
  int[] ranks() default 2;

  /** At each size, the test runs once over each of these, such as "shm" and "tcp". */
  String[] transports() default {};

  /** Settings for every run, such as "--eager-limit=1k". */
  String[] settings() default {};

  /**
   * Whether each rank is a JVM of its own, and not a thread of this one. Code that keeps a rank's
   * state in static fields, or that joins the job itself as {@code MPI.Init} does, needs that.
   */
  boolean processes() default false;

  /** Options for each rank's JVM, such as "-Xmx64m". Only for {@link #processes}. */
  String[] jvmOptions() default {};

  /** As {@link TestJob#withTimeout}, for each run. Zero is no limit. */
  int timeoutSeconds() default 0;
}
