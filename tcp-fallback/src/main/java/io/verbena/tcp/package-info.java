/** The TCP transport. */
@NullMarked
package io.verbena.tcp;

import org.jspecify.annotations.NullMarked;
