/** Running and writing SQL. Not part of the API. */
@NullMarked
package io.firnid.migrations.internal.sql;

import org.jspecify.annotations.NullMarked;
