/** What programs import. */
@NullMarked
package io.verbena;

import org.jspecify.annotations.NullMarked;
