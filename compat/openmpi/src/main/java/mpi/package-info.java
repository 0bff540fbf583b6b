/** The mpi.* dialect of Open MPI's Java bindings. */
@NullMarked
package mpi;

import org.jspecify.annotations.NullMarked;
