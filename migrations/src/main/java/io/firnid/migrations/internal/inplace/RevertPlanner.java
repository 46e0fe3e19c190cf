package io.firnid.migrations.internal.inplace;

import static io.firnid.jdbc.internal.Sql.identifier;

import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.Column;
import io.firnid.migrations.internal.catalog.KeyRecord;
import io.firnid.migrations.internal.catalog.Place;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.numbering.Orphans;
import io.firnid.migrations.internal.online.OnlineRecords;
import io.firnid.migrations.internal.report.ChangedReference;
import io.firnid.migrations.internal.request.Limits;
import io.firnid.migrations.internal.request.Option;
import io.firnid.migrations.internal.request.TableRequest;
import io.firnid.migrations.internal.scope.Findings;
import io.firnid.migrations.internal.scope.Recorded;
import io.firnid.migrations.internal.scope.Reference;
import io.firnid.migrations.internal.scope.Scope;
import io.firnid.migrations.internal.verify.Digest.Reading;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Plans the way back: old rows get their old keys, and rows added since get the next numbers, in order of time. */
public final class RevertPlanner {
    private static final String USERS_OF_COLUMN = """
            SELECT DISTINCT coalesce(
              (SELECT pg_describe_object(refclassid, ev_class, 0) FROM pg_rewrite r
               WHERE r.tableoid = classid AND r.oid = objid AND rulename = '_RETURN'),
              pg_describe_object(classid, objid, 0)) FROM pg_depend
            WHERE refclassid = 'pg_class'::regclass AND refobjid = ?::oid AND refobjsubid = ?
              AND NOT (classid = 'pg_class'::regclass
                       AND objid IN (SELECT indexrelid FROM pg_index WHERE indnatts = 1 AND indkey[0] = refobjsubid))
              AND NOT (classid = 'pg_attrdef'::regclass AND objid IN (SELECT oid FROM pg_attrdef WHERE adnum = refobjsubid))
              AND NOT (classid = 'pg_constraint'::regclass AND objid IN (SELECT oid FROM pg_constraint WHERE contype = 'n'))""";

    private final Catalog catalog;
    private final boolean dropPublicIds;
    private final Findings findings = new Findings();
    private final Rewrite rewrite;

    public RevertPlanner(Catalog catalog, Limits limits, boolean dropPublicIds) {
        this.catalog = catalog;
        this.dropPublicIds = dropPublicIds;
        this.rewrite = new Rewrite(catalog, findings, limits);
    }

    public Draft plan(List<TableRequest> requests) throws SQLException {
        Map<KeyRecord, TableRequest> records = new LinkedHashMap<>();
        for (TableRequest request : requests) {
            Optional<Table> table = Scope.table(catalog, findings, request.table());
            Optional<KeyRecord> record = table.isEmpty() ? Optional.empty() : KeyRecord.of(catalog, table.get());
            if (record.filter(OnlineRecords::isOnline).isPresent()) {
                findings.problem(table.get() + " was migrated online. Use rollback, which works until contract.");
            } else if (record.isPresent()) {
                records.put(record.get(), request);
                rewrite.originalDefinitions.addAll(
                        List.of(record.get().text("definitions").orElse("").split(" ")));
                rewrite.of(table.get());
            } else if (table.isPresent() && !Recorded.lost(catalog, findings, table.get())) {
                findings.warning(table.get() + " has no migrated key of its own, so there is nothing to revert in it.");
            }
        }
        for (Map.Entry<KeyRecord, TableRequest> entry : records.entrySet()) {
            revert(entry.getKey(), entry.getValue());
        }
        return records.isEmpty() ? Draft.empty(findings) : rewrite.draft();
    }

    private void revert(KeyRecord record, TableRequest request) throws SQLException {
        Place key = record.key();
        String column = key.column().sql();
        Optional<Column> legacy = record.legacyColumn(catalog);
        if (!record.keptKeys() && legacy.isEmpty()) {
            findings.problem(
                    key.table() + " has lost its legacy key column, so the old keys are gone. Restore a backup.");
            return;
        }
        String old = legacy.map(Column::sql)
                .orElse("CASE WHEN " + column + " < " + record.number("floor") + " THEN " + column + " END");
        String type = oldType(key.column(), record.text("type"));
        Restoration restoration = new Restoration(catalog, findings, record, old);
        rewrite.checks.add(restoration.check(type));
        KeyMap map = rewrite.map(key.table(), restoration.query(), restoration::advanceSequence);

        Alteration own = rewrite.of(key.table());
        own.changes.add(key.column().name() + " gets its old keys back as " + type);
        own.before.add(own.alter(
                "DROP CONSTRAINT " + identifier(record.constraint()) + ", ALTER COLUMN " + column + " DROP DEFAULT"));
        own.translate(key.column(), type, copies -> map.lookup(column, copies));
        own.preserve(new Reading(column, map.table(), "old_key", "new_key", false), Reading.plain(column));
        own.after.addAll(restoration.restoreDefault(map));
        own.after.addAll(IdentitySequence.restore(catalog, record));
        if (legacy.isPresent()) {
            drop(own, legacy.get());
        }
        Optional<Column> publicId = record.text("public_id")
                .filter(name -> dropPublicIds && record.text("public_id_added").isPresent())
                .flatMap(key.table()::column);
        if (publicId.isPresent()) {
            drop(own, publicId.get());
        }
        for (Reference reference : Recorded.references(catalog, findings, record, request)) {
            checkOrphans(record, reference.place(), restoration, old, request);
            follow(record, reference, map, request.has(Option.NULL_ORPHANS));
        }
    }

    /**
     * An orphan from before the migration stays one. Any other could come to hit a row that it never meant, unless it is
     * a Snowflake key far above the restored ones, in a column that stays wide.
     */
    private void checkOrphans(
            KeyRecord record, Place place, Restoration restoration, String old, TableRequest request) {
        if (request.has(Option.NULL_ORPHANS)) {
            Orphans.nullableCheck(record.key(), place).ifPresent(rewrite.checks::add);
            return;
        }
        boolean staysWide = oldType(place.column(), record.referrer(place).map(KeyRecord.Referrer::type))
                .equals(place.column().type());
        boolean keep = staysWide && request.has(Option.KEEP_ORPHANS);
        String remedy = staysWide && !keep ? "keep-orphans or null-orphans" : "null-orphans";
        rewrite.checks.add(Orphans.check(
                record.key(),
                place,
                "orphan > " + record.number("highest") + (keep ? " AND orphan < " + restoration.clearOfKeys() : "")
                        + " OR EXISTS (SELECT FROM " + record.key().table().sql() + " WHERE " + old
                        + " = orphans.orphan)",
                "Correct them, or choose " + remedy + "."));
    }

    private void follow(KeyRecord record, Reference reference, KeyMap map, boolean nullOrphans) throws SQLException {
        Place place = reference.place();
        Table parent = record.key().table();
        String column = place.column().sql();
        String key = record.key().column().sql();
        Alteration alteration = rewrite.of(place.table());
        alteration.translate(
                place.column(),
                oldType(place.column(), record.referrer(place).map(KeyRecord.Referrer::type)),
                copies -> nullOrphans
                        ? map.find(column, copies)
                        : "coalesce(" + map.find(column, copies) + ", " + column + ")");
        alteration.preserve(
                new Reading(column, map.table(), "old_key", "new_key", !nullOrphans),
                new Reading(column, parent.sql(), key, key, !nullOrphans));
        alteration.changes.add(place.column().name() + " follows " + parent);
        rewrite.references.add(new ChangedReference(
                place.table().label(), place.column().name(), parent.label(), reference.declared()));
        rewrite.translateDefaults(place, map);
    }

    /** Dropping a column silently drops the indexes and constraints that use it. */
    private void drop(Alteration own, Column column) throws SQLException {
        for (String user : catalog.database().texts(USERS_OF_COLUMN, own.table.oid(), column.number())) {
            findings.problem(
                    "The " + user + " uses " + new Place(own.table, column) + ", which a revert drops. Drop it first.");
        }
        own.changes.add(column.name() + " is dropped");
        own.before.add(own.alter("DROP COLUMN " + column.sql()));
    }

    /** A column that was wide before, or that is newer than the migration, keeps its type. */
    private static String oldType(Column column, Optional<String> recorded) {
        return recorded.filter(type -> type.equals("smallint") || type.equals("integer"))
                .orElse(column.type());
    }
}
