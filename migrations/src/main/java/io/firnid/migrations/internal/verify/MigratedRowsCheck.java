package io.firnid.migrations.internal.verify;

import static io.firnid.jdbc.internal.Sql.literal;

import io.firnid.migrations.internal.model.KeyFormat;
import io.firnid.migrations.internal.model.Numbering;
import io.firnid.migrations.internal.model.RecordedTime;
import io.firnid.migrations.internal.model.RowTimes;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.state.KeyRecord;
import io.firnid.migrations.internal.state.StoredFields;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Checks that migrated rows still have the keys that they were given, and adds the outcome to the problems or the notes. */
record MigratedRowsCheck(Database database, Schema schema, List<String> problems, List<String> notes) {
    private record RowAudit(long rows, String fingerprint, long unexpectedKeys, long mistimed) {}

    void check(KeyRecord record, KeyFormat.Timed format) throws SQLException {
        TableColumn key = record.key();
        StoredFields fields = record.fields();
        Optional<TableColumn> legacy = record.legacyColumn(schema);
        if (legacy.isEmpty()) {
            notes.add(key.table() + ": the legacy key has been dropped, so old rows cannot be examined or reverted.");
            return;
        }
        // Rows that came while the table was live have old keys too, and every new row has a public ID.
        boolean newRowsHaveLegacyKeys =
                fields.find("mode").isPresent() || fields.text("legacy").equals(fields.text("public_id"));
        String rows = newRowsHaveLegacyKeys
                ? format.derivedBy(
                        key.sql(),
                        "timestamptz " + literal(fields.find("numbered_at").orElse(fields.text("at"))))
                : "true";
        RowAudit audit = database.list(
                        Numbering.audit(
                                format,
                                key.table(),
                                new Numbering.KeyPair(
                                        legacy.get().sql(),
                                        legacy.get().column().baseType(),
                                        key.sql(),
                                        format.columnType()),
                                rows,
                                RecordedTime.ownColumn(schema, key.table(), fields)
                                        .flatMap(RowTimes.OwnColumn::instant),
                                String.valueOf(fields.number("spill"))),
                        row -> new RowAudit(row.getLong(1), row.getString(2), row.getLong(3), row.getLong(4)))
                .get(0);
        long migrated = fields.number("rows");
        boolean intact = fields.text("fingerprint").equals(audit.fingerprint());
        long mistimed = audit.mistimed() - fields.number("replaced");
        String time = fields.text("time_column");
        notes.add(key.table() + ": " + audit.rows() + " of " + migrated + " migrated rows remain; keys lie at most "
                + fields.number("spill") + " ms after their rows' times.");
        if (audit.unexpectedKeys() > 0) {
            problems.add(key + ": " + audit.unexpectedKeys()
                    + " rows have a legacy key but not a key that the migration made.");
        } else if (!intact && audit.rows() >= migrated) {
            problems.add(key + ": some keys or legacy keys are not those that the migration left.");
        }
        if (mistimed > 0 && intact) {
            notes.add(key.table() + ": the time of " + mistimed
                    + " rows has been edited since; their keys are unchanged.");
        } else if (mistimed > 0 && audit.rows() < migrated) {
            notes.add(key.table() + ": " + mistimed + " keys do not decode to their row's time. Probably " + time
                    + " was edited; since rows were deleted, a changed key cannot be ruled out.");
        } else if (mistimed > 0) {
            problems.add(key + ": " + mistimed + " keys do not decode to their row's time. Either the keys or " + time
                    + " have changed since the migration.");
        }
    }
}
