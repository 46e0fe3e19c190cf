/** An immutable snapshot of the catalog, and the one reader that makes it. */
@NullMarked
package io.firnid.migrations.internal.schema;

import org.jspecify.annotations.NullMarked;
