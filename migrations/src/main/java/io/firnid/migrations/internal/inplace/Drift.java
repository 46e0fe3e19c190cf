package io.firnid.migrations.internal.inplace;

import static io.firnid.jdbc.internal.Sql.literal;
import static java.util.stream.Collectors.joining;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.Dependent;
import io.firnid.migrations.internal.catalog.Dependents;
import io.firnid.migrations.internal.catalog.Place;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.sql.Checks;
import io.firnid.migrations.internal.sql.Text;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Checks for a script that runs later than it was written: it must not restate a definition that has changed since. */
final class Drift {
    private static final String SIGNATURE =
            Sql.resource(Drift.class, "signature.sql").stripTrailing();

    private Drift() {}

    /** Definitions are compared as they were read: under a search path of {@code pg_catalog} alone. */
    static List<String> check(Catalog catalog, Set<Table> tables, Dependents dependents) throws SQLException {
        List<String> checks = new ArrayList<>(List.of(tables(tables)));
        definitions(catalog, dependents).ifPresent(checks::add);
        return List.of(
                "SELECT set_config('firnid.search_path', current_setting('search_path'), true)",
                "SET LOCAL search_path = pg_catalog",
                Checks.raising(Checks.REFUSED, checks),
                "SELECT set_config('search_path', current_setting('firnid.search_path'), true)");
    }

    /** A foreign key that is still there after the known ones were taken down would be left with the old keys. */
    static String foreignKeys(List<Place> changing) {
        return Checks.raising(
                Checks.REFUSED,
                List.of(Text.fill(
                        """
                SELECT DISTINCT format('The foreign key %I of %s is newer than this plan. Plan again.', conname, conrelid::regclass)
                FROM (VALUES <columns>) changing(name, column_name)
                JOIN pg_attribute ON attrelid = name::regclass AND attname = column_name
                JOIN pg_constraint ON contype = 'f' AND (conrelid = attrelid AND attnum = ANY (conkey)
                                                      OR confrelid = attrelid AND attnum = ANY (confkey))""",
                        "columns",
                        changing.stream()
                                .map(place -> "(" + literal(place.table().sql()) + ", "
                                        + literal(place.column().name()) + ")")
                                .collect(joining(", ")))));
    }

    /** A partition that is newer than the plan is rewritten with its table, so only the named ones are compared. */
    private static String tables(Set<Table> tables) {
        String expected = tables.stream()
                .map(table -> table.columns().stream()
                        .map(column -> literal(
                                column.name() + (column.isInteger() && !column.domain() ? " " + column.type() : "")))
                        .collect(joining(", ", "(" + literal(table.sql()) + "::regclass, ARRAY[", "]::text[])")))
                .collect(joining(",\n  "));
        return Text.fill("""
                WITH expected(name, columns) AS (VALUES
                  <expected>)
                SELECT format('%s does not have the columns that this plan was made for. Plan again.', name)
                FROM expected, LATERAL (SELECT ARRAY(
                  SELECT attname || CASE WHEN atttypid IN ('int2'::regtype, 'int4'::regtype, 'int8'::regtype)
                                         THEN ' ' || atttypid::regtype ELSE '' END
                  FROM pg_attribute WHERE attrelid = name AND attnum > 0 AND NOT attisdropped)) actual(found)
                WHERE NOT (found @> columns AND columns @> found)
                UNION ALL
                SELECT format('%s is in the publication %s, and logical replication does not see a rewrite. Take it out.', name, pubname)
                FROM expected, pg_publication p
                WHERE name IN (SELECT relid FROM pg_get_publication_tables(p.pubname::text))""", "expected", expected);
    }

    /** Another major version of PostgreSQL spells definitions differently, so there they are not compared. */
    private static Optional<String> definitions(Catalog catalog, Dependents dependents) throws SQLException {
        List<String> expected = new ArrayList<>();
        for (Dependent dependent : dependents.all()) {
            if (!dependent.putBack().isEmpty()) {
                expected.add(catalog.database()
                        .text(
                                "SELECT format('(%L, %L::text[], %L::text[], %L)', type, object_names, object_args, "
                                        + SIGNATURE + ") FROM pg_identify_object_as_address(?::regclass, ?::oid, 0)",
                                dependent.kind().catalog(),
                                dependent.oid()));
            }
        }
        if (expected.isEmpty()) {
            return Optional.empty();
        }
        String major = "current_setting('server_version_num')::integer / 10000";
        return Optional.of(Text.fill(
                """
                SELECT format('The %s %s has changed since this plan was made. Plan again.', type, array_to_string(object_names, '.'))
                FROM (VALUES
                  <expected>) expected(type, object_names, object_args, signature)
                WHERE <major> = <planned> AND signature <>
                <signature>""",
                "expected",
                String.join(",\n  ", expected),
                "major",
                major,
                "planned",
                catalog.database().number("SELECT " + major),
                "signature",
                SIGNATURE));
    }
}
