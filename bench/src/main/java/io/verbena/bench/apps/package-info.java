/** Whole programs, written as a user would write them. Each has a twin in C. */
@NullMarked
package io.verbena.bench.apps;

import org.jspecify.annotations.NullMarked;
