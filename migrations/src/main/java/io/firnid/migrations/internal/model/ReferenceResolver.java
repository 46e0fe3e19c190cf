package io.firnid.migrations.internal.model;

import static io.firnid.jdbc.internal.Sql.identifier;
import static io.firnid.migrations.internal.sql.SqlText.concat;

import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Constraint;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.StoredState;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.ColumnName;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.state.KeyRecord;
import io.firnid.migrations.internal.state.StoredFields;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds every column that holds a key: through foreign keys at any depth, and through what the user declared. */
public record ReferenceResolver(Schema schema, Findings findings) {
    /** The references to a key. One of a type that cannot follow, or that has a second parent, is a finding. */
    public List<Reference> to(TableColumn key, List<Reference> declared) {
        return to(key, declared, false);
    }

    /** The same. A reference that is only widened keeps its values, and so may have other parents. */
    public List<Reference> to(TableColumn key, List<Reference> declared, boolean onlyWidened) {
        Map<TableColumn, List<Reference>> found = new LinkedHashMap<>(Map.of(key, List.of()));
        follow(key, found);
        for (Reference reference : declared) {
            TableColumn tableColumn = reference.tableColumn();
            List<Reference> known = found.get(tableColumn);
            if (tableColumn.equals(key)) {
                findings.add(
                        Code.INVALID_OPTION,
                        key,
                        key + " is the key itself, not a reference to it.",
                        "Name the referencing column.");
            } else if (known == null) {
                found.put(tableColumn, List.of(reference));
                if (reference instanceof Reference.Polymorphic
                        && !across(tableColumn, false).isEmpty()) {
                    findings.add(
                            Code.UNSUPPORTED_REFERENCE,
                            tableColumn,
                            tableColumn + " is polymorphic, and a foreign key refers to it.",
                            "Drop that foreign key first.");
                }
                follow(tableColumn, found);
            } else if (reference instanceof Reference.Polymorphic
                    && known.get(0) instanceof Reference.Polymorphic
                    && !known.contains(reference)) {
                found.put(tableColumn, concat(known, List.of(reference)));
            } else if (reference instanceof Reference.Polymorphic != known.get(0) instanceof Reference.Polymorphic) {
                findings.add(
                        Code.INVALID_OPTION,
                        tableColumn,
                        tableColumn + " is a polymorphic reference to " + key + " and a plain one too.",
                        "Declare it once, and only if it has no foreign key.");
            }
        }
        List<Reference> references = new ArrayList<>();
        found.forEach((tableColumn, its) -> {
            parentsOf(tableColumn).stream()
                    .filter(parent -> !found.containsKey(parent) && (!onlyWidened || tableColumn.equals(key)))
                    .forEach(parent -> secondParent(key, tableColumn, parent));

            if (fits(key, tableColumn)) {
                references.addAll(its);
            } else {
                findings.add(
                        Code.UNSUPPORTED_REFERENCE,
                        tableColumn,
                        tableColumn + " refers to " + key + " but is of type "
                                + tableColumn.column().type() + ".",
                        "Change it to " + Orphans.typeOf(key)
                                + (tableColumn.column().isArray() ? "[]" : "") + " first.");
            }
        });
        return references;
    }

    /** Whether a column is of a type that can follow a key. */
    public static boolean fits(TableColumn key, TableColumn tableColumn) {
        String type = tableColumn.column().elementType();
        return tableColumn.column().isText()
                || (key.column().isUuid() ? type.equals("uuid") : Column.INTEGER_TYPES.containsKey(type));
    }

    /** The changes, with each declared column told of the other tables that it is declared for, now or earlier. */
    public List<KeyChange> sharing(List<KeyChange> changes) {
        Map<List<String>, Set<TableColumn>> parents = recordedParents();
        for (KeyChange change : changes) {
            change.references().stream()
                    .filter(ReferenceResolver::mayBeShared)
                    .forEach(reference -> parents.computeIfAbsent(
                                    KeyRecord.names(reference.tableColumn()), absent -> new LinkedHashSet<>())
                            .addAll(List.of(change.source(), change.key())));
        }
        return changes.stream()
                .map(change -> change.format() instanceof WideKeys
                        ? change
                        : change.withReferences(sharing(change.key(), change.references(), parents)))
                .toList();
    }

    private static List<Reference> sharing(
            TableColumn key, List<Reference> references, Map<List<String>, Set<TableColumn>> parents) {
        return references.stream()
                .map(reference -> !mayBeShared(reference)
                        ? reference
                        : new Reference.Single(
                                reference.tableColumn(),
                                true,
                                reference.audit(),
                                parents.getOrDefault(KeyRecord.names(reference.tableColumn()), Set.of()).stream()
                                        .filter(other -> !other.table().equals(key.table()))
                                        .toList()))
                .toList();
    }

    private static boolean mayBeShared(Reference reference) {
        return reference instanceof Reference.Single && reference.declared();
    }

    private Map<List<String>, Set<TableColumn>> recordedParents() {
        Map<List<String>, Set<TableColumn>> parents = new HashMap<>();
        for (KeyRecord record : KeyRecord.all(schema)) {
            record.references().stream()
                    .filter(reference -> reference.is("declared")
                            && reference.find("type_column").isEmpty())
                    .forEach(reference -> parents.computeIfAbsent(
                                    KeyRecord.names(reference), absent -> new LinkedHashSet<>())
                            .add(record.key()));
        }
        return parents;
    }

    /** The references to a migrated key: by today's foreign keys, by its record, and by what the user declares now. */
    public List<Reference> to(KeyRecord record, TableRequest request) {
        // An online migration was declared with the old columns. Its record holds those that took over.
        List<Reference> declared =
                new ArrayList<>(record.isOnline() ? List.of() : new NameLookup(schema, findings).declared(request));
        declared.addAll(recorded(record, Set.copyOf(withdrawn(record, request))));
        return sharing(record.key(), to(record.key(), declared), declared.isEmpty() ? Map.of() : recordedParents());
    }

    /** The references that a record holds. A declared one that is gone is a finding, unless it is among those dismissed. */
    public List<Reference> recorded(KeyRecord record, Set<StoredFields> dismissed) {
        List<Reference> declared = new ArrayList<>();
        for (StoredFields recorded : record.references()) {
            Optional<Reference> reference = find(recorded);
            reference.ifPresent(declared::add);
            String name = String.join(".", KeyRecord.names(recorded));
            if (reference.isEmpty() && recorded.is("declared") && !dismissed.contains(recorded)) {
                findings.add(
                        Code.SCHEMA_CHANGED,
                        name,
                        "The declared reference " + name + " to " + record.table() + " is gone.",
                        "Name it as not-referenced-by, and if it was renamed, declare it under its new name."
                                + " Migrating " + record.table() + " again with those options records the change.");
            }
        }
        return declared;
    }

    /** The recorded references that are gone, and that a request disowns, or declares with another type column. */
    public List<StoredFields> withdrawn(KeyRecord record, TableRequest request) {
        return record.references().stream()
                .filter(recorded -> find(recorded).isEmpty())
                .filter(recorded -> request.unrelated().stream().anyMatch(name -> spells(name, recorded))
                        || concat(request.unrelatedTypes(), request.polymorphic()).stream()
                                .anyMatch(typed -> spells(typed.column(), recorded)
                                        && typed.value().equals(recorded.text("type_value"))))
                .toList();
    }

    private boolean spells(ColumnName name, StoredFields recorded) {
        String column = recorded.text("column");
        return (name.table().equals(recorded.text("table"))
                        || schema.readings(name.table())
                                .anyMatch(List.of(recorded.text("schema"), recorded.text("table"))::equals))
                && (name.column().equalsIgnoreCase(column) || name.column().equals(identifier(column)));
    }

    /** A recorded reference, unless its table, its column or its type column is gone. */
    Optional<Reference> find(StoredFields recorded) {
        Optional<TableColumn> tableColumn = recorded.table(schema)
                .filter(Table::isTable)
                .flatMap(table -> schema.column(table, recorded.text("column")))
                .map(found -> schema.origin(found.table(), found.name()));
        return recorded.find("type_column").isEmpty()
                ? tableColumn.map(recorded.is("audit") ? NameLookup::audit : NameLookup::plain)
                : tableColumn.flatMap(found -> schema.column(found.table(), recorded.text("type_column"))
                        .map(type -> new Reference.Polymorphic(found, type.column(), recorded.text("type_value"))));
    }

    /** The columns that foreign keys tie this one to, in any of its partitions. */
    public Set<TableColumn> parentsOf(TableColumn tableColumn) {
        return across(tableColumn, true);
    }

    /** The columns that follow this one through foreign keys, at any depth. */
    public Set<TableColumn> followers(TableColumn tableColumn) {
        Map<TableColumn, List<Reference>> found = new LinkedHashMap<>();
        follow(tableColumn, found);
        return found.keySet();
    }

    private void secondParent(TableColumn key, TableColumn tableColumn, TableColumn parent) {
        if (tableColumn.equals(key)) {
            findings.add(
                    Code.UNSUPPORTED_KEY,
                    key,
                    key + " is itself a reference to " + parent + ", so it cannot get keys of its own.",
                    "Migrate " + parent.table() + ", and it follows.");
        } else {
            findings.add(
                    Code.UNSUPPORTED_REFERENCE,
                    tableColumn,
                    tableColumn + " refers to both " + key + " and " + parent
                            + ", and cannot follow one without leaving the other.",
                    "Drop one of the two references.");
        }
    }

    private void follow(TableColumn parent, Map<TableColumn, List<Reference>> found) {
        for (TableColumn child : across(parent, false)) {
            if (found.putIfAbsent(child, List.of(new Reference.Single(child, false))) == null) {
                follow(child, found);
            }
        }
    }

    /** A prepared run's own foreign keys may tie a user's column to a helper column; those are passed over. */
    private Set<TableColumn> across(TableColumn tableColumn, boolean upwards) {
        Set<TableColumn> others = new LinkedHashSet<>();
        for (Table member : schema.family(tableColumn.table())) {
            for (Constraint key : upwards ? schema.foreignKeysFrom(member) : schema.foreignKeysTo(member)) {
                List<String> near = upwards ? key.columns() : key.parentColumns();
                List<String> far = upwards ? key.parentColumns() : key.columns();
                for (int i = 0; i < near.size(); i++) {
                    if (near.get(i).equals(tableColumn.name()) && !StoredState.isHelperColumn(far.get(i))) {
                        others.add(schema.origin(schema.table(upwards ? key.parent() : key.table()), far.get(i)));
                    }
                }
            }
        }
        return others;
    }
}
