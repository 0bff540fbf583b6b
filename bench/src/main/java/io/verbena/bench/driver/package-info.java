/** The {@code verbena bench} command, which starts the jobs and puts their results together. */
@NullMarked
package io.verbena.bench.driver;

import org.jspecify.annotations.NullMarked;
