/** The supertypes that MPJ Express gives its status and its exception. */
@NullMarked
package mpjdev;

import org.jspecify.annotations.NullMarked;
