/** Parallel files. */
@NullMarked
package io.verbena.file;

import org.jspecify.annotations.NullMarked;
