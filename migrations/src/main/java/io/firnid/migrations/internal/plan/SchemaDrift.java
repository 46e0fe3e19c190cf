package io.firnid.migrations.internal.plan;

import static io.firnid.jdbc.internal.Sql.literal;
import static io.firnid.migrations.internal.sql.SqlText.concat;
import static io.firnid.migrations.internal.sql.SqlText.join;
import static java.util.stream.Collectors.joining;

import io.firnid.migrations.internal.finding.Check;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.schema.Dependents;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.SchemaReader;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.sql.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Checks that the schema is still the one that was planned for. They run under the locks, in a run and in a script. */
public final class SchemaDrift {
    private static final String AGAIN = "'Plan again.'";

    private SchemaDrift() {}

    /** Definitions are compared as they were read: under a search path of {@code pg_catalog} alone. */
    public static List<String> check(Schema schema, List<Table> tables, Dependents dependents) {
        String columns = tables.stream()
                .map(table -> Template.of("(<table>::regclass, ARRAY[<columns>]::text[])")
                        .with("table", literal(table.sql()))
                        .with(
                                "columns",
                                join(
                                        schema.columns(table),
                                        column -> literal(column.name()
                                                + (column.isInteger() && !column.domain() ? " " + column.type() : ""))))
                        .fill())
                .collect(joining(",\n  "));
        List<Check> checks = new ArrayList<>(List.of(new Check(
                Code.SCHEMA_CHANGED,
                "tables",
                Template.of("""
                WITH expected(name, columns) AS (VALUES <expected>)
                SELECT format('%s does not have the columns that this plan was made for.', name), <again>
                FROM expected, LATERAL (SELECT ARRAY(
                  SELECT attname || CASE WHEN atttypid IN ('int2'::regtype, 'int4'::regtype, 'int8'::regtype) THEN ' ' || atttypid::regtype ELSE '' END
                  FROM pg_attribute WHERE attrelid = name AND attnum > 0 AND NOT attisdropped)) actual(found)
                WHERE NOT (found @> columns AND columns @> found)
                UNION ALL
                SELECT format('%s is in the publication %s, which is newer than this plan.', name, pubname), <again>
                FROM pg_publication p, pg_get_publication_tables(p.pubname::text) t JOIN expected ON name = t.relid
                WHERE pubname <> ALL (ARRAY[<known>]::text[])""")
                        .with("expected", columns)
                        .with("again", AGAIN)
                        .with(
                                "known",
                                join(
                                        schema.details().publications().stream()
                                                .filter(publication ->
                                                        !publication.tables().isEmpty())
                                                .toList(),
                                        publication -> literal(publication.name())))
                        .fill())));
        List<String> signatures = Stream.of(
                        concat(
                                        dependents.indexes(),
                                        dependents.views().stream()
                                                .flatMap(view -> schema.indexes(schema.table(view.oid())).stream())
                                                .toList())
                                .stream()
                                .map(index -> "pg_class" + index.oid()),
                        concat(dependents.foreignKeys(), dependents.checks()).stream()
                                .map(constraint -> "pg_constraint" + constraint.oid()),
                        dependents.triggers().stream().map(trigger -> "pg_trigger" + trigger.oid()),
                        dependents.others().stream().map(other -> other.kind().catalog() + other.oid()))
                .flatMap(keys -> keys)
                .map(schema.details().signatures()::get)
                .filter(Objects::nonNull)
                .toList();
        if (!signatures.isEmpty()) {
            // Another major version of PostgreSQL spells definitions differently, so there they are not compared.
            checks.add(new Check(
                    Code.SCHEMA_CHANGED,
                    "definitions",
                    Template.of("""
                    SELECT format('The %s %s has changed since this plan was made.', type, array_to_string(object_names, '.')), <again>
                    FROM (VALUES <expected>) expected(type, object_names, object_args, signature), pg_get_object_address(type, object_names, object_args) a
                    WHERE current_setting('server_version_num')::integer / 10000 = <major> AND signature <> <signature>""")
                            .with("again", AGAIN)
                            .with("expected", String.join(",\n  ", signatures))
                            .with("major", schema.server().major())
                            .with("signature", SchemaReader.signature())
                            .fill()));
        }
        return List.of(
                "SELECT set_config('firnid.search_path', current_setting('search_path'), true)",
                "SET LOCAL search_path = pg_catalog",
                Check.raiseOnFailure(checks),
                "SELECT set_config('search_path', current_setting('firnid.search_path'), true)");
    }

    /** What still uses a column after all that is known was taken down would be left with the old keys. */
    public static List<String> leftOver(Schema schema, List<TableColumn> origins) {
        List<TableColumn> tableColumns = origins.stream()
                .flatMap(origin -> schema.family(origin).stream())
                .toList();
        return tableColumns.isEmpty()
                ? List.of()
                : List.of(Check.raiseOnFailure(List.of(new Check(
                        Code.SCHEMA_CHANGED,
                        "dependents",
                        Template.of("""
                SELECT DISTINCT format('The %s is newer than this plan.', pg_describe_object(classid, objid, 0)), <again>
                FROM (VALUES <columns>) changing(name, column_name),
                     LATERAL (SELECT classid, objid FROM pg_attribute
                              JOIN pg_depend ON refclassid = 'pg_class'::regclass AND refobjid = attrelid AND refobjsubid = attnum
                              WHERE attrelid = name::regclass AND attname = column_name OFFSET 0) users
                WHERE classid IN ('pg_rewrite'::regclass, 'pg_policy'::regclass, 'pg_trigger'::regclass, 'pg_proc'::regclass)
                   OR classid = 'pg_constraint'::regclass AND (SELECT contype FROM pg_constraint WHERE oid = objid) = 'f'""")
                                .with("again", AGAIN)
                                .with(
                                        "columns",
                                        join(
                                                tableColumns,
                                                tableColumn -> "("
                                                        + literal(tableColumn
                                                                .table()
                                                                .sql()) + ", "
                                                        + literal(tableColumn.name()) + ")"))
                                .fill()))));
    }
}
