/** The few libc calls. */
@NullMarked
package io.verbena.linux;

import org.jspecify.annotations.NullMarked;
