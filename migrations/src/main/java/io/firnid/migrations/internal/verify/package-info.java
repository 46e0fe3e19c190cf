/** Proves that a migration kept rows, references and times. Not part of the API. */
@NullMarked
package io.firnid.migrations.internal.verify;

import org.jspecify.annotations.NullMarked;
