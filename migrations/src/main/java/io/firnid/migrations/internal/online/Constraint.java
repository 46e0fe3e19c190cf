package io.firnid.migrations.internal.online;

import static io.firnid.jdbc.internal.Sql.identifier;
import static io.firnid.jdbc.internal.Sql.literal;

import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.ForeignKey;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.sql.Checks;
import io.firnid.migrations.internal.sql.Database;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A check or a foreign key as the catalog has it.
 *
 * @param definition without {@code NOT VALID}
 * @param expression a check's condition; empty for a foreign key
 */
record Constraint(
        Table table,
        long oid,
        String name,
        String definition,
        String expression,
        boolean valid,
        @Nullable String comment) {
    private static final String CONSTRAINTS = """
            SELECT oid, conname, regexp_replace(pg_get_constraintdef(oid), ' NOT VALID$', ''),
                   coalesce(pg_get_expr(conbin, conrelid), ''), convalidated, obj_description(oid, 'pg_constraint')
            FROM pg_constraint WHERE conrelid = ?::oid AND contype IN ('c', 'f') ORDER BY conname""";

    static List<Constraint> of(Database database, Table table) throws SQLException {
        return database.list(
                CONSTRAINTS,
                row -> new Constraint(
                        table,
                        row.getLong(1),
                        row.getString(2),
                        row.getString(3),
                        row.getString(4),
                        row.getBoolean(5),
                        row.getString(6)),
                table.oid());
    }

    static Constraint of(Catalog catalog, ForeignKey key) throws SQLException {
        return of(catalog.database(), catalog.table(key.child())).stream()
                .filter(found -> found.oid() == key.oid())
                .findFirst()
                .orElseThrow();
    }

    /** Adds a constraint without a scan, then validates it without stopping writers; only as far as that is not done. */
    static List<Action> ensure(Database database, List<Table> locks, Table table, String name, String definition)
            throws SQLException {
        Optional<Constraint> found = of(database, table).stream()
                .filter(constraint -> constraint.name().equals(name))
                .findFirst();
        List<Action> actions = new ArrayList<>();
        if (found.isEmpty()) {
            actions.add(Action.brief("Add the constraint " + name, locks, List.of(add(table, name, definition))));
        }
        if (found.filter(Constraint::valid).isEmpty()) {
            actions.add(Action.patient("Validate the constraint " + name, validate(table, name)));
        }
        return actions;
    }

    static String add(Table table, String name, String definition) {
        return Changeover.alter(table, "ADD CONSTRAINT " + identifier(name) + " " + definition + " NOT VALID");
    }

    static String validate(Table table, String name) {
        return Changeover.alter(table, "VALIDATE CONSTRAINT " + identifier(name));
    }

    static String drop(Table table, String name) {
        return Changeover.alter(table, "DROP CONSTRAINT IF EXISTS " + identifier(name));
    }

    /** Gives this constraint's comment to the one that now bears its name. */
    List<String> restoreComment() {
        return comment == null
                ? List.of()
                : List.of(
                        "COMMENT ON CONSTRAINT " + identifier(name) + " ON " + table.sql() + " IS " + literal(comment));
    }

    /** What follows the columns of a foreign key: its actions and its timing. */
    String behaviour() {
        String masked = Definitions.masked(definition);
        int end = masked.indexOf(')', masked.indexOf(" REFERENCES ")) + 1;
        // With one column, "SET NULL (column)" says no more than "SET NULL".
        return masked.substring(end).replace(" MATCH FULL", "").replaceAll(" \\([^)]*\\)", "");
    }

    /** A data check that counts the rows for which a condition is false. */
    String violations(String condition, String sentence) {
        return "SELECT %s || ' (' || %s || ').' FROM (SELECT count(*) FROM %s WHERE NOT (%s)) broken(n) WHERE n > 0"
                .formatted(literal(sentence), Checks.rows("n"), table.sql(), condition);
    }
}
