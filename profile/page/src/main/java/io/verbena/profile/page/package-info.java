/** Reads the flight recordings of a job's ranks, and makes one page of them. */
@NullMarked
package io.verbena.profile.page;

import org.jspecify.annotations.NullMarked;
