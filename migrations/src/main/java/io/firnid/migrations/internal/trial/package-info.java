/**
 * Finds the SQL that a migration breaks, by having PostgreSQL analyse it against empty stand-ins of the tables, as they
 * are and as they will be. Nothing of the user's is run, and all is rolled back.
 *
 * <p>Keys are followed through variables, records, cursors, views, temporary tables, {@code to_jsonb(NEW)} and calls of the
 * user's other functions. Every branch counts, except those that {@code TG_TABLE_NAME} reserves for other tables. A statement
 * that fails today as well is not held against the migration, nor is a function that fails only through one that is named.
 * If {@code plpgsql_check} has been created in the database, it is asked too.
 *
 * <p>Nothing can be judged on a standby, in a read-only session, without {@code TEMPORARY}, or under an event trigger that the
 * role cannot pass by. A trial ends after 60 seconds, or 10 for one statement. Each of these is reported as not checked.
 */
@NullMarked
package io.firnid.migrations.internal.trial;

import org.jspecify.annotations.NullMarked;
