/** Derives new keys from rows' times, and checks the data first. Not part of the API. */
@NullMarked
package io.firnid.migrations.internal.numbering;

import org.jspecify.annotations.NullMarked;
