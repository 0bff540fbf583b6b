/** How the API reaches its implementation. Programs do not use this package. */
@NullMarked
package io.verbena.provider;

import org.jspecify.annotations.NullMarked;
