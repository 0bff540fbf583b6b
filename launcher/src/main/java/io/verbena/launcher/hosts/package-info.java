/** Lists of hosts in the forms of all launchers and batch systems, and which rank runs where. */
@NullMarked
package io.verbena.launcher.hosts;

import org.jspecify.annotations.NullMarked;
