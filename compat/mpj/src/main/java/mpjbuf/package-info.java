/** The buffers that MPJ Express packs into. */
@NullMarked
package mpjbuf;

import org.jspecify.annotations.NullMarked;
