/** The page that shows benchmark results. */
@NullMarked
package io.verbena.bench.report;

import org.jspecify.annotations.NullMarked;
