/** What the packages of the MPJ dialect share. It is not for programs. */
@NullMarked
package io.verbena.compat.mpj;

import org.jspecify.annotations.NullMarked;
