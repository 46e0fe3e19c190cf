/**
 * Finds the SQL that a migration breaks, by having PostgreSQL analyse it against empty stand-ins of the tables, as they
 * are and as they will be. Nothing of the user's is run, and all is rolled back.
 */
@NullMarked
package io.firnid.migrations.internal.trial;

import org.jspecify.annotations.NullMarked;
