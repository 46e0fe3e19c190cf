/** Firnid on PostgreSQL without an ORM: leases, the {@code firnid} schema, and an insert helper. */
@NullMarked
package io.firnid.jdbc;

import org.jspecify.annotations.NullMarked;
