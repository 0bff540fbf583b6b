/** One host's ranks: their commands, their processes, and the agent's end of their lines. */
@NullMarked
package io.verbena.launcher.agent;

import org.jspecify.annotations.NullMarked;
