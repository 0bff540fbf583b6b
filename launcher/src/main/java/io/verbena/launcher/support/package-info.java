/**
 * What all parts of the launcher use: its failures, its cache folders, and words and values as
 * text.
 */
@NullMarked
package io.verbena.launcher.support;

import org.jspecify.annotations.NullMarked;
