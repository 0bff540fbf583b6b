/** What the benchmarks measured, and the files that hold it. */
@NullMarked
package io.verbena.bench.results;

import org.jspecify.annotations.NullMarked;
