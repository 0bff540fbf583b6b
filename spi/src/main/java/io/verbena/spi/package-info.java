/** What a transport or a process manager implements, and the settings. */
@NullMarked
package io.verbena.spi;

import org.jspecify.annotations.NullMarked;
