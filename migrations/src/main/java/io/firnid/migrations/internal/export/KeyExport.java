package io.firnid.migrations.internal.export;

import io.firnid.ConfigurationException;
import io.firnid.jdbc.internal.PgJdbc;
import io.firnid.migrations.Progress;
import io.firnid.migrations.internal.finding.BlockedException;
import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.NameLookup;
import io.firnid.migrations.internal.model.Orphans;
import io.firnid.migrations.internal.plan.RestoredSource;
import io.firnid.migrations.internal.run.Session;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.sql.Template;
import io.firnid.migrations.internal.state.KeyRecord;
import io.firnid.migrations.internal.state.RunState;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Streams a table's old key, new key and public ID as the server's own CSV, from one snapshot. */
public final class KeyExport {
    private KeyExport() {}

    /** Writes the rows in UTF-8, each in one call. */
    public static void write(Connection connection, String name, OutputStream out) throws SQLException, IOException {
        Session session = new Session(connection, RunOptions.DEFAULT, Progress.NONE);
        Schema schema = session.snapshot(List.of(TableRequest.of(name)));
        Findings findings = new Findings(Way.IN_PLACE);
        Optional<Table> found = new NameLookup(schema, findings).table(name);
        found.filter(table -> schema.record(table).isEmpty())
                .flatMap(table -> KeyRecord.lost(schema, table))
                .ifPresent(findings::add);
        BlockedException.ifBlocked(findings.all());
        Table table = found.orElseThrow();
        Optional<KeyRecord> record = KeyRecord.of(schema, table);
        String query = record.isPresent() ? migrated(schema, record.get()) : reverted(session.database, schema, table);
        try {
            session.reading(() -> {
                // A reader that is slow, as a pager is, must not end the session.
                session.database.execute(
                        "SET LOCAL tcp_user_timeout = 0; SET LOCAL max_parallel_workers_per_gather = 0");
                return PgJdbc.copyOut(connection, "COPY (" + query + ") TO STDOUT (FORMAT csv, HEADER)", out);
            });
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private static String migrated(Schema schema, KeyRecord record) {
        Table table = record.table();
        TableColumn old = record.keptKeys()
                ? record.key()
                : record.legacyColumn(schema)
                        .orElseThrow(
                                () -> new ConfigurationException(
                                        table
                                                + " has lost its legacy key column, so the old keys are gone. Write the map from a backup."));
        return Template.of(
                        "SELECT t.<old> AS old_key, t.<new> AS new_key, <public_id> AS public_id FROM <table> t WHERE t.<old> <migrated>")
                .with("old", old.sql())
                .with("new", record.key().sql())
                .with("public_id", publicId(schema, table, record.fields().text("public_id")))
                .with("table", table.sql())
                .with("migrated", record.keptKeys() ? "<= " + record.fields().number("highest") : "IS NOT NULL")
                .fill();
    }

    /** A revert has dropped the record, and with it the public ID's name, so only the usual one is found. */
    private static String reverted(Database database, Schema schema, Table table) throws SQLException {
        if (RunState.all(schema).stream().anyMatch(state -> state.names(table))) {
            throw new ConfigurationException(
                    table
                            + " is in a run that is not over, so its map is not final. Finish that first; see `firnid status`.");
        }
        List<String> maps = database.texts(
                "SELECT 'TABLE ' || c.oid::regclass FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace WHERE relname = ? AND nspname IN ('firnid', ?) AND relkind = 'r'",
                RestoredSource.renumbered(table),
                table.schema());
        Optional<TableColumn> key = new NameLookup(schema, new Findings(Way.IN_PLACE)).key(table);
        if (maps.isEmpty() || key.isEmpty()) {
            throw new ConfigurationException(
                    table
                            + " has no map: its keys were never replaced, or a revert gave every row its old key back. Widening changes no key. Check --table and --url.");
        }
        return Template.of(
                        "SELECT m.taken_key AS old_key, m.given_key AS new_key, <public_id> AS public_id FROM (<maps>) m LEFT JOIN <table> t ON t.<key> = m.given_key::<type>")
                .with("public_id", publicId(schema, table, "public_id"))
                .with("maps", String.join(" UNION ALL ", maps))
                .with("table", table.sql())
                .with("key", key.get().sql())
                .with("type", Orphans.typeOf(key.get()))
                .fill();
    }

    private static String publicId(Schema schema, Table table, String name) {
        return schema.column(table, name)
                .filter(column -> column.column().isUuid())
                .map(column -> "t." + column.sql())
                .orElse("NULL");
    }
}
