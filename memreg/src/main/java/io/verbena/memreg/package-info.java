/** Arenas and pools of off-heap memory. */
@NullMarked
package io.verbena.memreg;

import org.jspecify.annotations.NullMarked;
