/**
 * A whole job, as its launcher runs it: the agents, the ranks' table and output, and the verdict.
 */
@NullMarked
package io.verbena.launcher.job;

import org.jspecify.annotations.NullMarked;
