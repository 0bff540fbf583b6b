/** Jobs that a rank starts. */
@NullMarked
package io.verbena.launcher.spawn;

import org.jspecify.annotations.NullMarked;
