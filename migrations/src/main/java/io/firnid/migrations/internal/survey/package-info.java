/**
 * Finds the columns that hold a table's keys without a foreign key, by their names and by a sample of their rows.
 *
 * <p>It samples 300 rows from all over each table. It then searches for what a sample can miss: rare types, rare JSON
 * members, references that are mostly NULL, and live keys among those of deleted rows. Small numbers are keys of every
 * table, so the less a name says, the more the values must. A column stops a run in these cases:
 *
 * <ul>
 *   <li>Its name leads to the table, as {@code shop_id} or the type {@code Shop} does. Some values are keys and the rest
 *       could be those of deleted rows, or the rows cannot be read.
 *   <li>Its name only says that it is a reference, as {@code seller_id} does, and most values are keys.
 *   <li>Its name says nothing. A value is one of the table's UUIDs, or the values are too large to be keys by chance, or
 *       at least eight reach from the first keys to the last under a name that is no quantity's.
 * </ul>
 *
 * <p>A column {@code id} in a table without a primary key counts as that table's own key, unless its values repeat or the
 * table looks like a copy. Each query has a limit of 1 to 10 seconds. One that is cut short stops the run if the name
 * leads to the table, and otherwise gives a warning. Where key values stay, only a column that is too narrow matters.
 */
@NullMarked
package io.firnid.migrations.internal.survey;

import org.jspecify.annotations.NullMarked;
