/** The least that a Java program must do to move data, with the JDK alone. */
@NullMarked
package io.verbena.bench.limits;

import org.jspecify.annotations.NullMarked;
