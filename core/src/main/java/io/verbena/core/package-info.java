/** Matching, protocols, packing, windows and progress. */
@NullMarked
package io.verbena.core;

import org.jspecify.annotations.NullMarked;
