/** The transport over libibverbs. */
@NullMarked
package io.verbena.verbs;

import org.jspecify.annotations.NullMarked;
