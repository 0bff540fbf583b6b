/**
 * MPI 4.1 in Java's idiom. A program starts at {@link io.verbena.Mpi#run}, which gives it the
 * {@link io.verbena.Communicator} of all ranks. Data is a {@link io.verbena.Span} of an array, a
 * segment or a buffer, or any object on an {@link io.verbena.ObjectChannel}.
 *
 * <p>Any thread may call at any time. A failed call throws an unchecked {@link
 * io.verbena.MpiException}. Nothing may be null unless it is marked so.
 */
@NullMarked
package io.verbena;

import org.jspecify.annotations.NullMarked;
