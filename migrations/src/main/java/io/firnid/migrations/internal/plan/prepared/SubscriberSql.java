package io.firnid.migrations.internal.plan.prepared;

import static io.firnid.jdbc.internal.Sql.identifier;
import static io.firnid.jdbc.internal.Sql.literal;
import static io.firnid.migrations.internal.sql.SqlText.concat;
import static io.firnid.migrations.internal.sql.SqlText.join;
import static java.util.stream.Collectors.joining;

import io.firnid.migrations.internal.model.ColumnChange;
import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.plan.live.KeyMaps;
import io.firnid.migrations.internal.plan.live.WorkingObjects;
import io.firnid.migrations.internal.schema.Publication;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.sql.SqlText;
import io.firnid.migrations.internal.sql.Template;
import java.util.ArrayList;
import java.util.List;

/** What each subscriber needs before a migration starts on its publisher. */
public final class SubscriberSql {
    private SubscriberSql() {}

    /** The script, for a run that is to be prepared; it serves one in place too. */
    public static String of(HelperObjects helpers) {
        Schema schema = helpers.schema();
        Migration migration = helpers.migration();
        List<Table> published = migration.tables().stream()
                .filter(table -> !migration.publications(table).isEmpty())
                .toList();

        List<String> sql = new ArrayList<>();
        List<String> afterwards = new ArrayList<>();
        if (schema.details().publications().stream().anyMatch(Publication::takesNewTables)) {
            // A subscriber stops at a change to a table that it lacks, although it would not apply it.
            sql.add("CREATE TABLE IF NOT EXISTS " + helpers.state().definition());
            afterwards.add(helpers.state().drop());
            ChangeLog log = new ChangeLog(helpers);
            sql.add("CREATE TABLE IF NOT EXISTS " + log.definition());
            afterwards.add("DROP TABLE " + log.sql());
            if (helpers.hasPrivateSchema()) {
                sql.add("CREATE SCHEMA IF NOT EXISTS " + helpers.state().copySchema());
            }
            for (List<Table> tree : migration.rewritten()) {
                for (Table table : tree) {
                    // Nothing is applied to it, so its columns need only their names.
                    TableCopy copy = new TableCopy(helpers, tree, table);
                    sql.add("CREATE TABLE IF NOT EXISTS " + copy.sql() + " ("
                            + join(concat(copy.fields, copy.hidden), field -> field.sql() + " text") + ")");
                    afterwards.add("DROP TABLE " + copy.sql());
                }
            }
            afterwards.add(new WorkingObjects(schema, helpers.state()).dropSchema());
            helpers.maps().keySet().forEach(key -> {
                sql.add("CREATE TABLE IF NOT EXISTS " + KeyMaps.definition(helpers, key));
                afterwards.add("DROP TABLE " + helpers.map(key));
            });
            migration.keys().stream()
                    .flatMap(key -> key.timed().stream())
                    .distinct()
                    .flatMap(format -> format.installation().stream().limit(1))
                    .forEach(sql::add);
        }
        for (Table table : published) {
            List<String> clauses = new ArrayList<>();
            for (ColumnChange column : migration.columns(table)) {

                if (column.isRetyped() && column.keepsTypeClass()) {
                    sql.add(SqlText.dynamic(Template.of(
                                    "(SELECT <widen> FROM pg_attribute WHERE attrelid = to_regclass(<table>) AND attname = <column> AND atttypid <> <type>::regtype)")
                            .with("widen", literal(column.tableColumn().alter("TYPE " + column.baseType())))
                            .with("table", literal(table.sql()))
                            .with("column", literal(column.tableColumn().name()))
                            .with("type", literal(column.baseType()))
                            .fill()));
                }
            }
            migration
                    .publicId(table)
                    .ifPresent(publicId -> clauses.add("ADD COLUMN IF NOT EXISTS " + publicId.sql() + " uuid"));
            migration.audits().stream()
                    .filter(audit -> audit.table().equals(table))
                    .forEach(
                            audit -> clauses.add("ADD COLUMN IF NOT EXISTS " + identifier(audit.publicId()) + " uuid"));
            if (!clauses.isEmpty()) {
                sql.add("ALTER TABLE IF EXISTS " + table.sql() + "\n  " + String.join(",\n  ", clauses));
            }
        }
        return SqlText.comment("""
                Written by Firnid. Run it on each subscriber before the migration starts on the publisher.
                A change of type rewrites the subscriber's table, and fails if a view there uses the column. To avoid both, first
                widen that table with `firnid prepare --widen-only` and `firnid migrate --widen-only` on the subscriber.""")
                + "\n" + sql.stream().map(statement -> statement + ";\n").collect(joining())
                + "\n"
                + (afterwards.isEmpty()
                        ? ""
                        : SqlText.comment(
                                "Once the subscriber has caught up with the end of the migration, run there:\n"
                                        + afterwards.stream()
                                                .map(statement -> statement + ";\n")
                                                .collect(joining())));
    }
}
