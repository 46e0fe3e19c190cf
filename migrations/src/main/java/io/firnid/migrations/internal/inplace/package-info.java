/** Plans the migration, and its revert, as one transaction that rewrites each table once. Not part of the API. */
@NullMarked
package io.firnid.migrations.internal.inplace;

import org.jspecify.annotations.NullMarked;
