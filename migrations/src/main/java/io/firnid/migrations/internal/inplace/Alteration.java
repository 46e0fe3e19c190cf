package io.firnid.migrations.internal.inplace;

import static java.util.stream.Collectors.joining;

import io.firnid.migrations.internal.catalog.Column;
import io.firnid.migrations.internal.catalog.Place;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.verify.Digest;
import io.firnid.migrations.internal.verify.Digest.Reading;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;

/** All that happens to one table, gathered so that it is rewritten once. */
final class Alteration {
    final Table table;
    final List<String> changes = new ArrayList<>();
    final List<String> before = new ArrayList<>();
    final List<String> after = new ArrayList<>();
    final List<Place> retyped = new ArrayList<>();

    /** Each clause is given the number of copies of key maps that the statement holds. */
    private final List<IntFunction<String>> clauses = new ArrayList<>();

    private final List<Reading> readBefore = new ArrayList<>();
    private final List<Reading> readAfter = new ArrayList<>();
    private int lookups;
    private long addedBytesPerRow;

    Alteration(Table table) {
        this.table = table;
    }

    String alter(String clause) {
        return "ALTER TABLE " + table.sql() + " " + clause;
    }

    void clause(String clause) {
        clauses.add(copies -> clause);
    }

    /** Gives a column another type, and the values of an expression. */
    void retype(Column column, String type, String value) {
        retyped.add(new Place(table, column));
        clause("ALTER COLUMN " + column.sql() + " TYPE " + type + " USING " + value);
    }

    /** Gives a column another type, and values that are looked up in a key map. */
    void translate(Column column, String type, IntFunction<String> lookup) {
        retyped.add(new Place(table, column));
        lookups++;
        clauses.add(copies -> "ALTER COLUMN " + column.sql() + " TYPE " + type + " USING " + lookup.apply(copies));
    }

    /** States two readings of a column that must agree. */
    void preserve(Reading was, Reading now) {
        readBefore.add(was);
        readAfter.add(now);
    }

    void grow(long bytesPerRow) {
        addedBytesPerRow += bytesPerRow;
    }

    long addedBytesPerRow() {
        return addedBytesPerRow;
    }

    /** The statements, for a table that has this many partitions and heirs, itself included. */
    List<String> rewrite(int familySize) {
        List<String> statements = new ArrayList<>(before);
        if (!clauses.isEmpty()) {
            statements.add(clauses.stream()
                    .map(clause -> clause.apply(lookups * familySize))
                    .collect(joining(",\n  ", "ALTER TABLE " + table.sql() + "\n  ", "")));
        }
        return statements;
    }

    /** A row is known by its primary key or, without one, by all its columns; those that change are read apart. */
    Digest digest(Set<Place> changing) {
        List<Column> identity = (table.primaryKey().isEmpty() ? table.columns() : table.primaryKey())
                .stream()
                        .filter(column -> !changing.contains(new Place(table, column)))
                        .toList();
        return new Digest(table, identity, readBefore, readAfter);
    }
}
