/** Agents on other hosts: logging in, the line to each, and shipping the program there. */
@NullMarked
package io.verbena.launcher.remote;

import org.jspecify.annotations.NullMarked;
