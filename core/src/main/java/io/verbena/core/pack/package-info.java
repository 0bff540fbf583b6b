/** The loops that copy spans to and from packed bytes, and that reduce packed elements. */
@NullMarked
package io.verbena.core.pack;

import org.jspecify.annotations.NullMarked;
