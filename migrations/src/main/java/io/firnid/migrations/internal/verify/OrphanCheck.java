package io.firnid.migrations.internal.verify;

import static java.util.stream.Collectors.joining;

import io.firnid.migrations.internal.model.Orphans;
import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.sql.Template;
import io.firnid.migrations.internal.state.KeyRecord;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Checks that a reference has no more orphans than the migration left, and adds the outcome to the problems or the notes. */
record OrphanCheck(Database database, Schema schema, List<String> problems, List<String> notes) {
    void check(KeyRecord record, Reference reference) throws SQLException {
        TableColumn tableColumn = reference.tableColumn();
        Orphans orphans = new Orphans(record.key(), reference);
        long found = database.number("SELECT " + orphans.count());
        long recorded = record.references().stream()
                .filter(fields -> KeyRecord.names(fields).equals(KeyRecord.names(tableColumn))
                        && fields.text("type_value").equals(reference.typeValue()))
                .mapToLong(fields -> fields.number("orphans"))
                .sum();
        String counted =
                tableColumn + ": " + found + (found == 1 ? " reference reaches" : " references reach") + " no row";
        // Some columns always gain orphans, such as 0 for "none" or the audit rows of deleted rows.
        // There, only new orphans that look like old keys are a problem.
        if (found > recorded
                && (record.fields().is("keep_orphans") || reference.audit())
                && (record.keptKeys()
                        || record.key().column().isUuid()
                        || database.number("SELECT count(*) " + orphans.from() + " WHERE orphan > 0 AND orphan < "
                                        + record.fields().number("floor"))
                                <= recorded)) {
            notes.add(counted + "; the migration kept " + recorded + ".");
        } else if (found > recorded) {
            problems.add(counted + " of " + record.table() + "; the migration left " + recorded + ". "
                    + remedy(record, orphans));
        } else {
            notes.add(tableColumn + ": every reference reaches a row"
                    + (found == 0 ? "." : ", but for " + found + (found == 1 ? " kept orphan." : " kept orphans.")));
        }
    }

    /** A declared column is translated only once, so legacy keys that were written to it since are left to the user. */
    private String remedy(KeyRecord record, Orphans orphans) throws SQLException {
        Optional<TableColumn> legacy = record.legacyColumn(schema)
                .filter(column -> Orphans.typeOf(column).equals(orphans.keyType()));
        long legacyKeys = legacy.isEmpty()
                ? 0
                : database.number(
                        Template.of("SELECT count(*) <orphans> WHERE orphan IN (SELECT <legacy> FROM <table>)")
                                .with("orphans", orphans.from())
                                .with("legacy", legacy.get().sql())
                                .with("table", record.table().sql())
                                .fill());
        return legacyKeys == 0
                ? (orphans.reference().audit() ? "Correct" : "Correct or delete") + " the rows that hold such values."
                : legacyKeys + (legacyKeys == 1 ? " is a legacy key" : " are legacy keys")
                        + ". Stop whatever writes those, then run: " + repairSql(orphans, legacy.orElseThrow());
    }

    private static String repairSql(Orphans orphans, TableColumn legacy) {
        Reference reference = orphans.reference();
        TableColumn column = reference.tableColumn();
        String storedValue = "r." + column.sql();
        String newKey = "k." + orphans.key().sql();
        String matching = " FROM " + legacy.table().sql() + " k WHERE k." + legacy.sql() + " = ";
        String update = "UPDATE " + column.table().sql() + " r SET " + column.sql() + " = ";
        if (reference instanceof Reference.Array) {
            return update
                    + Reference.Array.each(
                            storedValue, each -> "coalesce((SELECT " + newKey + matching + each + "), " + each + ")")
                    + " WHERE EXISTS (SELECT" + matching + "ANY (" + storedValue + "));";
        }
        return update + newKey + matching + reference.read(storedValue, orphans.keyType())
                + (reference instanceof Reference.Polymorphic ? " AND " + reference.applies("r.") : "")
                + reference.otherKeys().stream()
                        .map(other -> " AND NOT EXISTS (SELECT FROM "
                                + other.table().sql() + " o WHERE o." + other.sql() + " = k." + legacy.sql() + ")")
                        .collect(joining())
                + ";";
    }
}
