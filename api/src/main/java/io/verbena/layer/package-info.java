/**
 * For libraries that are built on Verbena, as its parallel files and its {@code mpi.*} dialects
 * are. A program needs nothing in here.
 */
@NullMarked
package io.verbena.layer;

import org.jspecify.annotations.NullMarked;
