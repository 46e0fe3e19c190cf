package io.firnid.migrations.internal.online;

import static io.firnid.jdbc.internal.Sql.identifier;

import io.firnid.migrations.internal.catalog.Place;
import io.firnid.migrations.internal.catalog.Table;

/** An old column, and the name of the {@code bigint} column that is to take its place. */
record Pair(Place old, String name) {
    Table table() {
        return old.table();
    }

    String oldSql() {
        return old.column().sql();
    }

    String newSql() {
        return identifier(name);
    }

    boolean added() {
        return table().column(name).isPresent();
    }
}
