package io.firnid.migrations.internal.inplace;

import static io.firnid.jdbc.internal.Sql.identifier;

import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.Column;
import io.firnid.migrations.internal.catalog.Place;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.numbering.Numbering;
import io.firnid.migrations.internal.numbering.Orphans;
import io.firnid.migrations.internal.online.OnlineRecords;
import io.firnid.migrations.internal.report.ChangedReference;
import io.firnid.migrations.internal.report.SqlStep;
import io.firnid.migrations.internal.request.KeySpace;
import io.firnid.migrations.internal.request.Limits;
import io.firnid.migrations.internal.request.Option;
import io.firnid.migrations.internal.request.TableRequest;
import io.firnid.migrations.internal.scope.Assumptions;
import io.firnid.migrations.internal.scope.Findings;
import io.firnid.migrations.internal.scope.ForeignKeyOrder;
import io.firnid.migrations.internal.scope.Installation;
import io.firnid.migrations.internal.scope.KeyChange;
import io.firnid.migrations.internal.scope.LikelyReferences;
import io.firnid.migrations.internal.scope.PublicIdChange;
import io.firnid.migrations.internal.scope.Reference;
import io.firnid.migrations.internal.scope.RowTimes;
import io.firnid.migrations.internal.scope.Scope;
import io.firnid.migrations.internal.sql.Text;
import io.firnid.migrations.internal.verify.Digest.Reading;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Plans the in-place migration. It reads the catalog and runs nothing. */
public final class MigrationPlanner {
    private static final int WIDER_COLUMN_BYTES = 12;
    private static final int LEGACY_KEY_BYTES = 32;
    private static final int PUBLIC_ID_BYTES = 50;

    private final Catalog catalog;
    private final KeySpace space;
    private final Findings findings = new Findings();
    private final Rewrite rewrite;

    public MigrationPlanner(Catalog catalog, KeySpace space, Limits limits) {
        this.catalog = catalog;
        this.space = space;
        this.rewrite = new Rewrite(catalog, findings, limits);
    }

    public Draft plan(List<TableRequest> requests) throws SQLException {
        Scope scope = Scope.resolve(catalog, findings, space, requests);
        OnlineRecords.requireInPlace(catalog, requests, scope, findings);
        if (scope.isEmpty()) {
            return Draft.empty(findings);
        }
        scope.keys().forEach(change -> rewrite.of(change.table()));
        Map<KeyChange, Ledger> ledgers = new LinkedHashMap<>();
        for (KeyChange change : scope.keys()) {
            Ledger ledger = new Ledger(space, change, ledgers.size() + 1);
            ledgers.put(change, ledger);
            key(change, ledger);
        }
        for (PublicIdChange change : scope.publicIds()) {
            publicId(change);
        }
        for (Map.Entry<KeyChange, Ledger> entry : ledgers.entrySet()) {
            rewrite.of(entry.getKey().table()).after.addAll(entry.getValue().record(catalog, rewrite.dependents()));
            rewrite.cleanUp.add("DROP TABLE " + entry.getValue().table());
        }
        if (!scope.keys().isEmpty()) {
            useLayout();
            Assumptions assumptions = new Assumptions(catalog, findings);
            ForeignKeyOrder.warn(catalog, scope.keys(), findings);
            LikelyReferences.warn(catalog, scope.keys(), findings);
            for (KeyChange change : scope.keys()) {
                assumptions.inDefinitions(change, rewrite.dependents());
            }
            assumptions.inFunctions(scope.keys());
        }
        return rewrite.draft();
    }

    private void useLayout() throws SQLException {
        Installation.requirePossible(catalog, findings);
        rewrite.checks.add(Numbering.layoutCheck(space));
        rewrite.preparation.addAll(
                0,
                List.of(
                        SqlStep.of("Install the firnid schema", Installation.statement()),
                        SqlStep.of("Record the layout", space.useLayout())));
    }

    private void key(KeyChange change, Ledger ledger) throws SQLException {
        Alteration own = rewrite.of(change.table());
        Column key = change.key().column();
        for (Reference reference : change.references()) {
            Place place = reference.place();
            rewrite.references.add(new ChangedReference(
                    place.table().label(), place.column().name(), change.table().label(), reference.declared()));
        }
        IdentitySequence.requireUnshared(catalog, change.key(), findings);
        own.before.add(own.alter(
                "ALTER COLUMN " + key.sql() + (key.identity().isEmpty() ? " DROP DEFAULT" : " DROP IDENTITY")));
        own.after.add(own.alter("ALTER COLUMN " + key.sql() + " SET DEFAULT " + space.columnDefault()));
        RowTimes times = change.times();
        if (change.keepsKeys()) {
            widen(change, ledger);
        } else if (times != null) {
            derive(change, new Numbering(space, change, times), ledger);
        } else {
            // The times were refused. The rest is still examined, so that the user hears of every problem at once.
            change.places().forEach(place -> rewrite.of(place.table()).retyped.add(place));
            rewrite.checks.addAll(Orphans.checks(change));
        }
    }

    private void widen(KeyChange change, Ledger ledger) {
        rewrite.of(change.table()).changes.add("new rows get Snowflake keys, and old rows keep theirs");
        rewrite.checks.add(Numbering.heightCheck(space, change));
        rewrite.preparation.add(SqlStep.of("Note the highest key of " + change.table(), ledger.ofKeptKeys()));
        for (Place place : change.places()) {
            if (place.table().forcesRowSecurity() && place.column().isWide()) {
                rewrite.of(place.table()).changes.add(place.column().name() + " is read past forced row security");
            }
        }
        for (Place place : change.changing()) {
            Alteration alteration = rewrite.of(place.table());
            alteration.retype(place.column(), "bigint", place.column().sql());
            alteration.preserve(
                    Reading.plain(place.column().sql()),
                    Reading.plain(place.column().sql()));
            alteration.changes.add(place.column().name() + " is widened to bigint");
            alteration.grow(WIDER_COLUMN_BYTES);
        }
    }

    private void derive(KeyChange change, Numbering numbering, Ledger ledger) throws SQLException {
        Table table = change.table();
        Column key = change.key().column();
        String legacyName = change.request().value(Option.LEGACY_KEY).orElse(Text.name("legacy_" + key.name(), ""));
        if (table.column(legacyName).isPresent()
                || !Text.fits(legacyName)
                || change.request().publicIdColumn().equals(Optional.of(legacyName))) {
            findings.problem(table + "." + legacyName + " cannot keep the old key: the name is taken or too long."
                    + " Name another legacy key column.");
        }
        String legacy = identifier(legacyName);
        String index = indexName(table, legacyName);
        ledger.legacyKey(legacyName, index);
        rewrite.checks.addAll(numbering.checks());
        KeyMap map = rewrite.map(table, numbering.query(), made -> List.of(ledger.ofMap(made)));

        Alteration own = rewrite.of(table);
        own.changes.add(key.name() + " gets keys derived from time, and " + legacyName + " keeps the old ones");
        own.before.add(own.alter("ADD COLUMN " + legacy + " " + key.baseType()));
        own.clause("ALTER COLUMN " + legacy + " TYPE " + key.baseType() + " USING " + key.sql());
        own.translate(key, key.wideType(), copies -> map.lookup(key.sql(), copies));
        own.preserve(Reading.plain(key.sql()), Reading.plain(legacy));
        own.after.add(uniqueIndex(table, index, legacy));
        own.grow(WIDER_COLUMN_BYTES + LEGACY_KEY_BYTES);
        for (Reference reference : change.references()) {
            follow(change, reference.place(), map, legacy);
        }
        rewrite.verification.add(ledger.check(legacy));
        rewrite.notes.add(ledger.note());
    }

    private void follow(KeyChange change, Place place, KeyMap map, String legacy) throws SQLException {
        Alteration alteration = rewrite.of(place.table());
        String column = place.column().sql();
        String parent = change.table().sql();
        String key = change.key().column().sql();
        boolean keep = change.request().has(Option.KEEP_ORPHANS);
        alteration.translate(place.column(), place.column().wideType(), copies -> {
            if (keep) {
                return "coalesce(" + map.find(column, copies) + ", " + column + ")";
            }
            return change.allowsOrphans() ? map.find(column, copies) : map.lookup(column, copies);
        });
        alteration.preserve(
                change.allowsOrphans() ? new Reading(column, parent, key, key, keep) : Reading.plain(column),
                new Reading(column, parent, key, legacy, keep));
        alteration.changes.add(place.column().name() + " follows " + change.table());
        alteration.grow(WIDER_COLUMN_BYTES);
        rewrite.translateDefaults(place, map);
    }

    private void publicId(PublicIdChange change) throws SQLException {
        Alteration own = rewrite.of(change.table());
        Column existing = change.existing();
        own.changes.add(change.name() + (existing == null ? " is added" : " is completed") + " as the public ID");
        change.check().ifPresent(rewrite.checks::add);
        if (existing == null) {
            own.clause("ADD COLUMN " + change.sql() + " uuid NOT NULL DEFAULT gen_random_uuid()");
        } else {
            if (!existing.notNull()) {
                own.retype(existing, existing.type(), "coalesce(" + change.sql() + ", gen_random_uuid())");
                own.clause("ALTER COLUMN " + change.sql() + " SET NOT NULL");
            }
            if (existing.defaultValue() == null) {
                own.after.add(own.alter("ALTER COLUMN " + change.sql() + " SET DEFAULT gen_random_uuid()"));
            }
        }
        if (change.needsIndex()) {
            Table table = change.table();
            own.after.add(uniqueIndex(table, indexName(table, change.name()), change.sql()));
            own.grow(PUBLIC_ID_BYTES);
        }
    }

    /** Where the name is too long, the table's part gives way first, so that two indexes of a table stay apart. */
    private String indexName(Table table, String column) throws SQLException {
        return catalog.freeName(table, table.name(), "_" + Text.shortened(column, 32) + "_key");
    }

    private String uniqueIndex(Table table, String name, String column) throws SQLException {
        if (!catalog.database().holds("SELECT has_schema_privilege(?, 'CREATE')", table.schema())) {
            findings.problem(
                    table + " needs new indexes, which this role may not create. Grant it CREATE on the schema "
                            + table.schema() + ".");
        }
        return "CREATE UNIQUE INDEX " + identifier(name) + " ON " + table.sql() + " (" + column + ")";
    }
}
