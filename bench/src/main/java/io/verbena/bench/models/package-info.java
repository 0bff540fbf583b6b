/** Models of a network, fitted to measurements. */
@NullMarked
package io.verbena.bench.models;

import org.jspecify.annotations.NullMarked;
