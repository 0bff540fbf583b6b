/** The mpi.* dialect of MPJ Express. */
@NullMarked
package mpi;

import org.jspecify.annotations.NullMarked;
