/** From the words of a command line to a checked request for a job. */
@NullMarked
package io.verbena.launcher.options;

import org.jspecify.annotations.NullMarked;
