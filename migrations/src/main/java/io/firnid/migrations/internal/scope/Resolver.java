package io.firnid.migrations.internal.scope;

import io.firnid.jdbc.FirnidSchema;
import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.Column;
import io.firnid.migrations.internal.catalog.KeyRecord;
import io.firnid.migrations.internal.catalog.Place;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.request.KeySpace;
import io.firnid.migrations.internal.request.Option;
import io.firnid.migrations.internal.request.TableRequest;
import io.firnid.migrations.internal.sql.Text;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Builds one {@link Scope}. */
final class Resolver {
    private final Catalog catalog;
    private final Findings findings;
    private final KeySpace space;
    private final References references;

    Resolver(Catalog catalog, Findings findings, KeySpace space) {
        this.catalog = catalog;
        this.findings = findings;
        this.space = space;
        this.references = new References(catalog, findings);
    }

    Scope resolve(List<TableRequest> requests) throws SQLException {
        Map<Table, TableRequest> named = new LinkedHashMap<>();
        for (TableRequest request : requests) {
            Optional<Table> table = Scope.table(catalog, findings, request.table());
            if (table.isPresent() && named.putIfAbsent(table.get(), request) != null) {
                findings.problem(table.get() + " is named twice. Name it once.");
            }
        }
        List<KeyChange> keys = new ArrayList<>();
        List<PublicIdChange> publicIds = new ArrayList<>();
        for (Map.Entry<Table, TableRequest> entry : named.entrySet()) {
            if (!entry.getValue().has(Option.PUBLIC_ID_ONLY)) {
                key(entry.getKey(), entry.getValue(), named).ifPresent(keys::add);
            }
            entry.getValue()
                    .publicIdColumn()
                    .flatMap(name -> publicId(entry.getKey(), name))
                    .ifPresent(publicIds::add);
        }
        requireOneParentEach(keys);
        if (!keys.isEmpty()) {
            requireRecordedLayout();
            Recorded.requireUnclaimed(catalog, findings, keys);
        }
        TimeResolver times = new TimeResolver(catalog, findings, keys);
        List<KeyChange> timed = new ArrayList<>();
        for (KeyChange key : keys) {
            timed.add(
                    key.keepsKeys()
                            ? key
                            : new KeyChange(
                                    key.request(),
                                    key.key(),
                                    key.references(),
                                    times.resolve(key).orElse(null)));
        }
        return new Scope(space, timed, publicIds);
    }

    private Optional<KeyChange> key(Table table, TableRequest request, Map<Table, TableRequest> named)
            throws SQLException {
        Optional<KeyRecord> record = KeyRecord.of(catalog, table);
        if (record.isPresent()) {
            requireSame(record.get(), request);
            return Optional.empty();
        }
        if (Recorded.lost(catalog, findings, table)) {
            return Optional.empty();
        }
        Optional<Place> key = Obstacles.key(table, findings);
        if (key.isEmpty()) {
            return Optional.empty();
        }
        Optional<Place> leader = leader(key.get(), named, new HashSet<>(Set.of(key.get())));
        if (leader.isPresent()) {
            findings.warning(
                    key.get() + " refers to " + leader.get() + ", so it takes that table's keys, not its own.");
            if (!request.references().isEmpty()) {
                findings.problem("References to " + table + " hold the keys of "
                        + leader.get().table() + ". Declare them on that table.");
            }
            return Optional.empty();
        }
        List<Place> declared = references.declared(request.references());
        return Optional.of(new KeyChange(request, key.get(), references.to(key.get(), declared), null));
    }

    /** The key that this one merely repeats, if that is migrated now or was before. */
    private Optional<Place> leader(Place place, Map<Table, TableRequest> named, Set<Place> seen) throws SQLException {
        for (Place parent : references.parentsOf(place)) {
            if (seen.add(parent)) {
                TableRequest request = named.get(parent.table());
                boolean migrates = request != null && !request.has(Option.PUBLIC_ID_ONLY);
                Optional<Place> above = leader(parent, named, seen);
                if (above.isPresent()) {
                    return above;
                }
                if (parent.column().primaryKey()
                        && references.parentsOf(parent).isEmpty()
                        && (migrates || KeyRecord.of(catalog, parent.table()).isPresent())) {
                    return Optional.of(parent);
                }
            }
        }
        return Optional.empty();
    }

    private void requireSame(KeyRecord record, TableRequest request) throws SQLException {
        Table table = record.key().table();
        if (!record.keySpace().equals(space)) {
            findings.problem(table + " was migrated with " + record.keySpace() + ", not " + space
                    + ". Use those settings, or revert it first.");
        }
        if (record.keptKeys() != request.has(Option.KEEP_KEYS)) {
            findings.problem(table + " was migrated " + (record.keptKeys() ? "with" : "without")
                    + " keep-keys. Ask for the same, or revert it first.");
        }
        for (Place place : references.declared(request.references())) {
            if (record.referrer(place).isEmpty()) {
                findings.problem(table + " was migrated without the reference " + place + ", which may still hold old"
                        + " keys. Revert and migrate again, or translate that column through the legacy key yourself.");
            }
        }
    }

    private Optional<PublicIdChange> publicId(Table table, String name) {
        Optional<Column> found = table.column(name);
        if (found.isPresent()) {
            Column column = found.get();
            if (!column.baseType().equals("uuid") || column.generated()) {
                return findings.refuse(table + "." + name + " exists and is not a plain uuid column."
                        + " Name another column for the public ID, or choose none.");
            }
            if (column.notNull() && column.unique() && column.defaultValue() != null) {
                return Optional.empty();
            }
        }
        if (!Text.fits(name)) {
            return findings.refuse("The public ID's name " + name + " is longer than 63 bytes. Choose a shorter one.");
        }
        if (!table.children().isEmpty()
                || table.isPartitioned()
                || !table.parents().isEmpty()) {
            return findings.refuse(
                    table + " is split over partitions or heirs, so no index can keep a public ID unique."
                            + " Choose no public ID for it.");
        }
        return Optional.of(new PublicIdChange(table, name, found.orElse(null)));
    }

    private void requireOneParentEach(List<KeyChange> keys) {
        Map<Place, Place> owners = new HashMap<>();
        for (KeyChange change : keys) {
            for (Place place : change.places()) {
                Place other = owners.putIfAbsent(place, change.key());
                if (other != null) {
                    findings.problem(place + " would have to hold the keys of both " + other + " and " + change.key()
                            + ". Keep only one of the two references.");
                }
            }
        }
    }

    private void requireRecordedLayout() throws SQLException {
        FirnidSchema.layout(catalog.database().connection(), space.namespace())
                .filter(recorded -> !recorded.equals(space.layout()))
                .ifPresent(recorded -> findings.problem("The namespace " + space.namespace() + " has the layout "
                        + recorded + " in this database, but the migration has " + space.layout()
                        + ". Give the migration the application's layout (firnid.layout)."));
    }
}
