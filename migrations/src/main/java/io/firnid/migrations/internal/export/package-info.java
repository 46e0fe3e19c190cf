/** Writes the old and new keys of a table for the systems that hold the old ones. */
@NullMarked
package io.firnid.migrations.internal.export;

import org.jspecify.annotations.NullMarked;
