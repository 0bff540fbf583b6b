/** The root of MPJ Express's exceptions. */
@NullMarked
package xdev;

import org.jspecify.annotations.NullMarked;
