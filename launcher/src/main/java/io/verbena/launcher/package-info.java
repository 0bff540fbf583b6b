/** The verbena command. */
@NullMarked
package io.verbena.launcher;

import org.jspecify.annotations.NullMarked;
