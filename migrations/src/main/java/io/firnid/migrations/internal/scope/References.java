package io.firnid.migrations.internal.scope;

import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.Column;
import io.firnid.migrations.internal.catalog.ForeignKey;
import io.firnid.migrations.internal.catalog.Place;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.request.ColumnName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds every column that holds a key: through foreign keys at any depth, and through what the user declared. */
public final class References {
    private final Catalog catalog;
    private final Findings findings;

    public References(Catalog catalog, Findings findings) {
        this.catalog = catalog;
        this.findings = findings;
    }

    /** The columns that the user named; each that is not there is a problem. */
    public List<Place> declared(List<ColumnName> names) throws SQLException {
        List<Place> places = new ArrayList<>();
        for (ColumnName name : names) {
            Optional<Table> table = Scope.table(catalog, findings, name.table());
            if (table.isPresent()) {
                Optional<Column> column = table.get().find(name.column());
                if (column.isEmpty()) {
                    findings.problem(table.get().lacks(name.column()));
                } else {
                    places.add(catalog.origin(table.get().oid(), column.get().name()));
                }
            }
        }
        return places;
    }

    /** The references to a key. One that is no integer, or that has a second parent, is a problem. */
    public List<Reference> to(Place key, List<Place> declared) throws SQLException {
        Map<Place, Boolean> found = new LinkedHashMap<>(Map.of(key, false));
        follow(key, found);
        for (Place place : declared) {
            if (place.equals(key)) {
                findings.problem(key + " is the key itself, not a reference to it. Name the referencing column.");
            } else if (found.putIfAbsent(place, true) == null) {
                follow(place, found);
            }
        }
        List<Reference> references = new ArrayList<>();
        for (Map.Entry<Place, Boolean> entry : found.entrySet()) {
            Place place = entry.getKey();
            for (Place parent : parentsOf(place)) {
                if (!found.containsKey(parent)) {
                    findings.problem(
                            place.equals(key)
                                    ? key + " is itself a reference to " + parent
                                            + ", so it cannot get keys of its own. Migrate " + parent.table()
                                            + ", and it follows."
                                    : place + " refers to both " + key + " and " + parent
                                            + ", and cannot follow one without leaving the other. Drop one of the two references.");
                }
            }
            if (place.equals(key)) {
                continue;
            }
            if (place.column().isInteger()) {
                references.add(new Reference(place, entry.getValue()));
            } else {
                findings.problem(place + " refers to " + key + " but is of type "
                        + place.column().type() + ". Change it to bigint first.");
            }
        }
        return references;
    }

    /** The columns that foreign keys tie this one to, in any of its partitions. */
    public List<Place> parentsOf(Place place) throws SQLException {
        return across(place, true);
    }

    private void follow(Place parent, Map<Place, Boolean> found) throws SQLException {
        for (Place child : across(parent, false)) {
            if (found.putIfAbsent(child, false) == null) {
                follow(child, found);
            }
        }
    }

    private List<Place> across(Place place, boolean upwards) throws SQLException {
        Set<Long> family =
                catalog.family(place.table()).stream().map(Table::oid).collect(Collectors.toSet());
        List<Place> others = new ArrayList<>();
        for (ForeignKey key : catalog.foreignKeys()) {
            if (family.contains(upwards ? key.child() : key.parent())) {
                List<String> near = upwards ? key.childColumns() : key.parentColumns();
                List<String> far = upwards ? key.parentColumns() : key.childColumns();
                for (int i = 0; i < near.size(); i++) {
                    if (near.get(i).equals(place.column().name())) {
                        others.add(catalog.origin(upwards ? key.parent() : key.child(), far.get(i)));
                    }
                }
            }
        }
        return others;
    }
}
