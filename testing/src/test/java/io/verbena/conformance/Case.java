package io.verbena.conformance;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a static method as a program that every rank of a job runs. Its parameters may be the
 * world, a {@link Buffers} that is closed afterwards, and enums, whose constants it is run with in
 * every combination. It must receive every message that it sends.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@interface Case {
  /** It runs once for each of these job sizes. */
  int[] ranks() default 2;

  /** It runs once for each of these lists of flags, beside those of the configuration. */
  String[] flags() default "";

  Needs needs() default Needs.NOTHING;

  /** Cases with a need run only as processes. */
  enum Needs {
    NOTHING,
    /** It measures its JVM, which other ranks and earlier jobs would disturb. */
    OWN_JVM,
    GIGABYTES
  }
}
