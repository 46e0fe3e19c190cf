package io.firnid.migrations.internal.verify;

import io.firnid.jdbc.FirnidSchema;
import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.Column;
import io.firnid.migrations.internal.catalog.KeyRecord;
import io.firnid.migrations.internal.catalog.Place;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.numbering.Orphans;
import io.firnid.migrations.internal.online.OnlineRecords;
import io.firnid.migrations.internal.report.Verdict;
import io.firnid.migrations.internal.request.ColumnName;
import io.firnid.migrations.internal.request.KeySpace;
import io.firnid.migrations.internal.request.Option;
import io.firnid.migrations.internal.request.TableRequest;
import io.firnid.migrations.internal.request.TimeSource;
import io.firnid.migrations.internal.scope.Findings;
import io.firnid.migrations.internal.scope.Recorded;
import io.firnid.migrations.internal.scope.Reference;
import io.firnid.migrations.internal.scope.RowTimes;
import io.firnid.migrations.internal.scope.Scope;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.report.Verification;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Examines migrated tables at any later time, without locking or writing, against what their migration recorded. */
public final class Verifier {
    private final Catalog catalog;
    private final Database database;
    private final Findings findings = new Findings();
    private final List<String> notes = new ArrayList<>();

    private record Audit(long rows, String fingerprint, long foreign, long mistimed) {}

    public Verifier(Catalog catalog) {
        this.catalog = catalog;
        this.database = catalog.database();
    }

    public Verification verify(List<TableRequest> requests) throws SQLException {
        List<String> tables = new ArrayList<>();
        for (TableRequest request : requests) {
            Optional<Table> table = Scope.table(catalog, findings, request.table());
            if (table.isEmpty()) {
                continue;
            }
            tables.add(table.get().label());
            Optional<KeyRecord> record = KeyRecord.of(catalog, table.get());
            if (record.isPresent()) {
                key(record.get(), request);
            } else if (!request.has(Option.PUBLIC_ID_ONLY) && OnlineRecords.underWay(catalog, table.get())) {
                findings.problem(table.get() + " is being migrated online. Verify it once constrain is done.");
            } else if (request.has(Option.PUBLIC_ID_ONLY) || Recorded.follows(catalog, table.get())) {
                request.publicIdColumn().ifPresent(name -> publicId(table.get(), name));
            } else if (!Recorded.lost(catalog, findings, table.get())) {
                findings.problem(table.get() + " has not been migrated.");
            }
        }
        return new Verdict(tables, findings.problems(), notes);
    }

    private void key(KeyRecord record, TableRequest request) throws SQLException {
        Place key = record.key();
        boolean awaitsSwitch = OnlineRecords.isOnline(record) && key.column().unique();
        if (!key.column().isWide() || !(key.column().primaryKey() || awaitsSwitch)) {
            findings.problem(key + " is no longer a bigint primary key.");
        }
        if (!String.valueOf(key.column().defaultValue()).contains("firnid.next_id(")) {
            notes.add(key + " no longer has Firnid's default, so an insert must bring its key.");
        }
        KeySpace space = record.keySpace();
        if (!FirnidSchema.layout(database.connection(), space.namespace()).equals(Optional.of(space.layout()))) {
            findings.problem(key + " has keys of " + space + ", which the firnid schema does not record."
                    + " Restore that schema with the table.");
        }
        record.text("public_id").ifPresent(name -> publicId(key.table(), name));
        if (readable(key.table())) {
            // An online migration was declared with the old columns. Its record holds those that took over.
            List<ColumnName> declared = OnlineRecords.isOnline(record) ? List.of() : request.references();
            for (Reference reference : Recorded.references(catalog, findings, record, request, declared)) {
                reference(record, reference.place());
            }
            if (findings.problems().isEmpty()) {
                for (String check : OnlineRecords.agreements(catalog, key.table())) {
                    database.texts(check).forEach(findings::problem);
                }
            }
            if (!record.keptKeys()) {
                legacyRows(record);
            }
        }
    }

    private void publicId(Table table, String name) {
        if (table.column(name)
                .filter(column -> column.notNull() && column.unique())
                .isEmpty()) {
            findings.problem(
                    table + "." + name + " is not a NOT NULL column with a unique index, as a public ID must be.");
        }
    }

    private void reference(KeyRecord record, Place place) throws SQLException {
        if (!place.column().isWide()) {
            findings.problem(
                    place + " is too narrow for the keys of " + record.key().table() + ". Change it to bigint.");
        }
        if (readable(place.table())) {
            long orphans = database.number("SELECT " + Orphans.count(record.key(), place));
            long known = record.referrer(place).map(KeyRecord.Referrer::orphans).orElse(0L);
            if (orphans > known && record.text("keep_orphans").isPresent() && oldStyleOrphans(record, place) <= known) {
                notes.add(place + ": " + orphans + " references reach no row; the migration kept " + known
                        + " such orphans.");
            } else if (orphans > known) {
                findings.problem(place + ": " + orphans + " references reach no row of "
                        + record.key().table() + "; the migration left " + known + ".");
            } else {
                notes.add(place + ": every reference reaches a row"
                        + (orphans == 0 ? "." : ", but for " + orphans + " kept orphans."));
            }
        }
    }

    /** Where orphans are a way of life (0 for none, an audit row of a deleted one), only new ones with old keys are wrong. */
    private long oldStyleOrphans(KeyRecord record, Place place) throws SQLException {
        return record.keptKeys()
                ? 0
                : database.number("SELECT count(*) " + Orphans.of(record.key(), place)
                        + " WHERE orphan > 0 AND orphan < " + record.number("floor"));
    }

    private void legacyRows(KeyRecord record) throws SQLException {
        Place key = record.key();
        Optional<Column> legacy = record.legacyColumn(catalog);
        if (legacy.isEmpty()) {
            notes.add(key.table() + ": the legacy key has been dropped, so old rows cannot be examined or reverted.");
            return;
        }
        Optional<String> time = record.text("time_column")
                .flatMap(key.table()::column)
                .flatMap(column -> new RowTimes.OwnColumn(
                                column,
                                TimeSource.Kind.valueOf(record.text("time_kind").orElseThrow()),
                                record.text("zone").orElse(null))
                        .instant());
        String oldKey = OnlineRecords.isOnline(record)
                ? OnlineRecords.legacy(
                        record.keySpace(), key.column().sql(), legacy.get().sql())
                : legacy.get().sql();
        String query = KeyAudit.query(
                record.keySpace(), key, oldKey, time.orElse(null), String.valueOf(record.number("spill")));
        Audit audit = database.list(
                        query, row -> new Audit(row.getLong(1), row.getString(2), row.getLong(3), row.getLong(4)))
                .get(0);
        long migrated = record.number("rows");
        boolean intact = record.text("fingerprint").equals(Optional.of(audit.fingerprint()));
        long mistimed = audit.mistimed() - record.number("replaced");
        notes.add(key.table() + ": " + audit.rows() + " of " + migrated + " migrated rows remain; keys lie at most "
                + record.number("spill") + " ms after their rows' times.");
        if (audit.foreign() > 0) {
            findings.problem(
                    key + ": " + audit.foreign() + " rows have a legacy key but not a key that the migration made.");
        } else if (!intact && audit.rows() >= migrated) {
            findings.problem(key + ": some keys or legacy keys are not those that the migration left.");
        }
        if (mistimed > 0 && intact) {
            notes.add(key.table() + ": the time of " + mistimed
                    + " rows has been edited since; their keys are unchanged.");
        } else if (mistimed > 0 && audit.rows() < migrated) {
            notes.add(key.table() + ": " + mistimed + " keys do not decode to their row's time. Probably "
                    + record.text("time_column").orElseThrow()
                    + " was edited; since rows were deleted, a changed key cannot be ruled out.");
        } else if (mistimed > 0) {
            findings.problem(key + ": " + mistimed + " keys do not decode to their row's time. Either the keys or "
                    + record.text("time_column").orElseThrow() + " have changed since the migration.");
        }
    }

    private boolean readable(Table table) throws SQLException {
        boolean readable = catalog.seesAllRows(table);
        if (!readable) {
            findings.problem(table + " cannot be verified, because this role does not see all its rows."
                    + " Use a role that may read it and that row security does not restrict.");
        }
        return readable;
    }
}
