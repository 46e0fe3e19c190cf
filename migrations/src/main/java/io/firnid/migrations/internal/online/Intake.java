package io.firnid.migrations.internal.online;

import static java.util.Objects.requireNonNull;

import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.KeyRecord;
import io.firnid.migrations.internal.catalog.Place;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.numbering.Numbering;
import io.firnid.migrations.internal.request.KeySpace;
import io.firnid.migrations.internal.request.Option;
import io.firnid.migrations.internal.request.TableRequest;
import io.firnid.migrations.internal.scope.Findings;
import io.firnid.migrations.internal.scope.KeyChange;
import io.firnid.migrations.internal.scope.Reference;
import io.firnid.migrations.internal.scope.References;
import io.firnid.migrations.internal.scope.RowTimes;
import io.firnid.migrations.internal.scope.Scope;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Turns a request into the migration that it means: the one that is under way, or a new one. */
final class Intake {
    private final Catalog catalog;
    private final Findings findings;
    private final KeySpace space;
    private final Map<Table, TableRequest> named = new LinkedHashMap<>();

    /** For each table whose keys are still to be numbered, the query that does it. */
    final Map<Table, String> numberings = new HashMap<>();

    /** The data checks that must pass before the first write. */
    final List<String> checks = new ArrayList<>();

    Intake(Catalog catalog, Findings findings, KeySpace space, List<TableRequest> requests) throws SQLException {
        this.catalog = catalog;
        this.findings = findings;
        this.space = space;
        for (TableRequest request : requests) {
            Optional<Table> table = Scope.table(catalog, findings, request.table());
            if (table.isPresent() && named.putIfAbsent(table.get(), request) != null) {
                findings.problem(table.get() + " is named twice. Name it once.");
            }
        }
    }

    Set<Table> tables() {
        return named.keySet();
    }

    /** The unfinished migrations for which any of the tables was named. */
    List<Changeover> underWay() throws SQLException {
        List<Changeover> found = new ArrayList<>();
        for (StateTable state : StateTable.all(catalog.database())) {
            Set<String> its = state.entries(catalog.database(), "table").keySet();
            if (named.keySet().stream().anyMatch(table -> its.contains(table.sql()))) {
                found.add(state.read(catalog));
            }
        }
        return found;
    }

    /** Checks that the request asks for the same. Once the rows are numbered, the tables' names alone will do. */
    void resume(Changeover change) throws SQLException {
        if (!Set.copyOf(change.named()).equals(named.keySet())) {
            findings.problem("An online migration of " + change
                    + " is under way. Name exactly those tables, or roll it back first.");
            return;
        }
        boolean described = named.values().stream()
                .anyMatch(request ->
                        !request.options().isEmpty() || !request.references().isEmpty());
        if (described) {
            requireSame(change, "keys of " + change.space(), change.space().equals(space));
            for (Map.Entry<Table, TableRequest> entry : named.entrySet()) {
                requireSame(change, entry.getKey(), entry.getValue());
            }
        }
        if (!change.reached(Phase.EXPAND) && findings.problems().isEmpty()) {
            Scope.resolve(catalog, findings, change.space(), List.copyOf(named.values()))
                    .keys()
                    .forEach(key -> number(change.space(), key));
        }
    }

    private void requireSame(Changeover change, Table table, TableRequest request) throws SQLException {
        Optional<String> publicId = request.publicIdColumn();
        requireSame(
                change,
                change.publicId(table)
                        .map(name -> "the public ID " + table + "." + name)
                        .orElse("no new public ID for " + table),
                change.publicId(table).isPresent()
                        ? change.publicId(table).equals(publicId)
                        : publicId.isEmpty() || publicId.flatMap(table::column).isPresent());
        Optional<Key> found = change.key(table);
        if (found.isEmpty()) {
            requireSame(
                    change,
                    "no new key for " + table,
                    request.has(Option.PUBLIC_ID_ONLY) || !change.links(table).isEmpty());
            return;
        }
        Key key = found.get();
        requireSame(
                change,
                "the new key " + table + "." + key.pair().name() + (key.kept() ? ", with keep-keys" : ""),
                key.pair().name().equals(NewNames.ofKey(request))
                        && key.kept() == request.has(Option.KEEP_KEYS)
                        && !request.has(Option.PUBLIC_ID_ONLY));
        List<Pair> references = change.links().stream()
                .filter(link -> link.key().equals(key))
                .map(Link::pair)
                .toList();
        Map<Place, String> names = NewNames.ofReferences(
                catalog, findings, request, references.stream().map(Pair::old).toList());
        references.forEach(pair -> requireSame(
                change,
                "the new column " + pair.name() + " for " + pair.old(),
                pair.name().equals(names.get(pair.old()))));
        for (Place place : new References(catalog, findings).declared(request.references())) {
            requireSame(change, "no reference " + place, names.containsKey(place));
        }
    }

    private void requireSame(Changeover change, String what, boolean same) {
        if (!same) {
            findings.problem("The online migration of " + change + " was begun with " + what
                    + ". Ask for the same, or roll it back first.");
        }
    }

    /** A new migration; empty if the tables are already as asked, or cannot be resolved. */
    Optional<Changeover> begin() throws SQLException {
        List<TableRequest> open = new ArrayList<>();
        for (Map.Entry<Table, TableRequest> entry : named.entrySet()) {
            Optional<KeyRecord> record = KeyRecord.of(catalog, entry.getKey());
            if (record.isEmpty() || entry.getValue().has(Option.PUBLIC_ID_ONLY)) {
                open.add(entry.getValue());
            } else if (!OnlineRecords.isOnline(record.get())) {
                findings.problem(entry.getKey()
                        + " has been migrated in place, so it needs no new key. Leave it out, or revert it first.");
            }
        }
        Scope scope = Scope.resolve(catalog, findings, space, open);
        if (scope.isEmpty()) {
            return Optional.empty();
        }
        List<Key> keys = new ArrayList<>();
        List<Link> links = new ArrayList<>();
        for (KeyChange change : scope.keys()) {
            Table table = change.table();
            Key key = new Key(
                    new Pair(change.key(), NewNames.ofKey(change.request())),
                    catalog.freeName(table, "firnid_map_" + table.name(), ""),
                    record(change));
            keys.add(key);
            Map<Place, String> names = NewNames.ofReferences(
                    catalog,
                    findings,
                    change.request(),
                    change.references().stream().map(Reference::place).toList());
            for (Reference reference : change.references()) {
                links.add(new Link(
                        new Pair(reference.place(), requireNonNull(names.get(reference.place()))),
                        key,
                        reference.declared()));
            }
            number(space, change);
        }
        Map<Table, String> publicIds = new LinkedHashMap<>();
        scope.publicIds().forEach(change -> publicIds.put(change.table(), change.name()));
        Table first =
                keys.isEmpty() ? scope.publicIds().get(0).table() : keys.get(0).table();
        StateTable state =
                new StateTable(first.schema(), catalog.freeName(first, StateTable.PREFIX + first.name(), ""));
        Changeover change = new Changeover(state, space, List.copyOf(named.keySet()), keys, links, publicIds, null);
        checks.addAll(new Admission(catalog, findings, change).examine(scope));
        return Optional.of(change);
    }

    private void number(KeySpace keySpace, KeyChange change) {
        checks.add(Numbering.layoutCheck(keySpace));
        RowTimes times = change.times();
        if (change.keepsKeys()) {
            checks.add(Numbering.heightCheck(keySpace, change));
            numberings.put(
                    change.table(),
                    "SELECT %1$s::bigint AS old_key, %1$s::bigint AS new_key, 0 AS millis, false AS replaced FROM %2$s"
                            .formatted(
                                    change.key().column().sql(), change.table().sql()));
        } else if (times != null) {
            // Without references, because Admission has its own remedy for orphans.
            Numbering numbering =
                    new Numbering(keySpace, new KeyChange(change.request(), change.key(), List.of(), times), times);
            checks.addAll(numbering.checks());
            numberings.put(change.table(), numbering.query());
        }
    }

    private static Map<String, String> record(KeyChange change) {
        Map<String, String> fields = new HashMap<>();
        change.request().publicIdColumn().ifPresent(name -> fields.put("public_id", name));
        if (!change.keepsKeys()) {
            fields.put("legacy", change.key().column().name());
        }
        Optional.ofNullable(change.times()).map(RowTimes::ownColumn).ifPresent(time -> {
            fields.put("time_column", time.column().name());
            fields.put("time_kind", time.kind().name());
            Optional.ofNullable(time.zone()).ifPresent(zone -> fields.put("zone", zone));
        });
        return fields;
    }
}
