/** The shared-memory transport. */
@NullMarked
package io.verbena.shm;

import org.jspecify.annotations.NullMarked;
