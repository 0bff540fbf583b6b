/**
 * Tests on several ranks: {@link io.verbena.testing.MpiTest} for a method of JUnit Jupiter, and
 * {@link io.verbena.testing.TestJob} for a job that a test starts itself.
 */
@NullMarked
package io.verbena.testing;

import org.jspecify.annotations.NullMarked;
