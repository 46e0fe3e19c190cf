package io.firnid.migrations.internal.scope;

import io.firnid.migrations.internal.catalog.Place;

/**
 * A column that holds a table's keys, directly or through other references.
 *
 * @param place the column in the highest table that has it; every partition and heir follows
 * @param declared whether only the user's word makes it a reference
 */
public record Reference(Place place, boolean declared) {}
