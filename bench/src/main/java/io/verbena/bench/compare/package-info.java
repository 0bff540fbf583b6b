/** Runs the benchmarks beside their C twin on other MPI libraries, for {@code --against}. */
@NullMarked
package io.verbena.bench.compare;

import org.jspecify.annotations.NullMarked;
