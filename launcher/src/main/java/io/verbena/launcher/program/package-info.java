/** What a job runs: the user's programs, their class and module paths, and Verbena's own jars. */
@NullMarked
package io.verbena.launcher.program;

import org.jspecify.annotations.NullMarked;
