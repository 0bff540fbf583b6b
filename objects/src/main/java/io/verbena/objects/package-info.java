/** Objects as bytes. {@link io.verbena.objects.ObjectFormat} is the way in. */
@NullMarked
package io.verbena.objects;

import org.jspecify.annotations.NullMarked;
