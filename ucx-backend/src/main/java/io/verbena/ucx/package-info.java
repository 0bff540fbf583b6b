/** The transport over UCX. */
@NullMarked
package io.verbena.ucx;

import org.jspecify.annotations.NullMarked;
