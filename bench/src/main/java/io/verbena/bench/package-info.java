/** The benchmarks, as an MPI program. Their twin in C is in {@code bench/twin}. */
@NullMarked
package io.verbena.bench;

import org.jspecify.annotations.NullMarked;
