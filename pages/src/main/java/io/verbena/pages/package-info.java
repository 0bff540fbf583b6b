/** Pages of tables and charts that need no script and no network. All strings are plain text. */
@NullMarked
package io.verbena.pages;

import org.jspecify.annotations.NullMarked;
