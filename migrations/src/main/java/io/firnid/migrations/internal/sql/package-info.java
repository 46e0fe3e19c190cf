/** SQL as text, and the connection that it is sent on. */
@NullMarked
package io.firnid.migrations.internal.sql;

import org.jspecify.annotations.NullMarked;
