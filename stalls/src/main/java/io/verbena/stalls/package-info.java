/** Reports on jobs that do not move. */
@NullMarked
package io.verbena.stalls;

import org.jspecify.annotations.NullMarked;
