/** Adds up a rank's calls, and gives the totals to the JDK's flight recorder as events. */
@NullMarked
package io.verbena.profile;

import org.jspecify.annotations.NullMarked;
