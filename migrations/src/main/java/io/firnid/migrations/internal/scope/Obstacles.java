package io.firnid.migrations.internal.scope;

import static java.util.stream.Collectors.joining;

import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.Column;
import io.firnid.migrations.internal.catalog.Place;
import io.firnid.migrations.internal.catalog.Table;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** The shapes of table and column that cannot be carried safely. */
public final class Obstacles {
    private Obstacles() {}

    /** The table's key, if it is one that Snowflake keys can replace. */
    public static Optional<Place> key(Table table, Findings findings) {
        List<Column> key = table.primaryKey();
        if (key.isEmpty()) {
            return findings.refuse(table + " has no primary key. Add one, or choose public-id-only.");
        }
        if (key.size() > 1) {
            return findings.refuse(table + " has a composite primary key ("
                    + key.stream().map(Column::name).collect(joining(", "))
                    + "). Migrate the tables that it refers to, or give it a key of one integer column.");
        }
        Place place = new Place(table, key.get(0));
        if (!place.column().isInteger()) {
            return findings.refuse(place + " is a key of type " + place.column().type() + ", not smallint, integer or"
                    + " bigint. Change it to bigint if it holds whole numbers, or choose public-id-only.");
        }
        if (table.isPartitioned()) {
            return findings.refuse(partitionKey(place));
        }
        if (place.column().inherited() || !table.children().isEmpty()) {
            return findings.refuse(place + " is shared with other tables by inheritance or partitioning, so it is not"
                    + " unique among them. Detach the table first.");
        }
        return Optional.of(place);
    }

    /** Reports what forbids rewriting a table or any of its partitions. */
    public static void ofTable(Catalog catalog, Table table, Findings findings) throws SQLException {
        for (Table member : catalog.family(table)) {
            member.obstacles().forEach(obstacle -> findings.problem(member + " " + obstacle));
        }
    }

    /** Reports what forbids giving a column another type or other values. */
    public static void ofColumn(Catalog catalog, Place origin, Findings findings) throws SQLException {
        Column column = origin.column();
        if (column.domain() && column.isInteger() && !column.isWide()) {
            findings.problem(origin + " is of the domain " + column.type()
                    + ", which is too narrow and whose rules would" + " be lost. Change the column to "
                    + column.baseType() + ", or to a domain over bigint, first.");
        }
        List<Table> family = catalog.family(origin.table());
        for (Place place : catalog.family(origin)) {
            if (place.column().partitionKey()) {
                findings.problem(partitionKey(place));
            }
            if (place.column().generated()) {
                findings.problem(place + " is a generated column. Make it a plain one first (DROP EXPRESSION).");
            }
            for (long oid : place.table().parents()) {
                Table parent = catalog.table(oid);
                if (!family.contains(parent) && parent.column(column.name()).isPresent()) {
                    findings.problem(place + " is also inherited from " + parent + ". End that inheritance first.");
                }
            }
        }
    }

    private static String partitionKey(Place place) {
        return place + " is a partition key, so new values would belong in other partitions."
                + " Copy the rows to a table that is partitioned by something else first.";
    }
}
