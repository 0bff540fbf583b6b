/** Collective algorithms, as plans of steps. */
@NullMarked
package io.verbena.collectives;

import org.jspecify.annotations.NullMarked;
