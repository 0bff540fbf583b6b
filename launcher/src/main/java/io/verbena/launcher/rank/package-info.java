/**
 * The rank's end of the line to the launcher. It is on every rank's start-up path, so it does
 * without lambdas, streams and picocli.
 */
@NullMarked
package io.verbena.launcher.rank;

import org.jspecify.annotations.NullMarked;
