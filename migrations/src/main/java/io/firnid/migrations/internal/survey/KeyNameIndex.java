package io.firnid.migrations.internal.survey;

import static io.firnid.migrations.internal.survey.NameWords.PARENT;
import static io.firnid.migrations.internal.survey.NameWords.rest;
import static io.firnid.migrations.internal.survey.NameWords.snakeCase;
import static io.firnid.migrations.internal.survey.NameWords.stems;
import static io.firnid.migrations.internal.survey.NameWords.without;
import static java.util.stream.Collectors.toSet;

import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.NameLookup;
import io.firnid.migrations.internal.model.ReferenceResolver;
import io.firnid.migrations.internal.schema.Constraint;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.state.KeyRecord;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds the keys of a schema by the names that a reference to them could have. Names are given in snake case. */
final class KeyNameIndex {
    private static final Pattern PEOPLE =
            Pattern.compile("(?:.*_)?(user|account|member|employee|staff|person|people)s?");

    private final Schema schema;
    private final ReferenceResolver references;

    private final Map<Table, TableColumn> keys = new HashMap<>();

    /** For {@code shop_orders}: {@code shop_orders} and {@code shop_order}. */
    private final Map<String, Set<TableColumn>> byTable = new HashMap<>();

    /** For {@code shop_orders.id}: {@code shop_order_id} and the like. */
    private final Map<String, Set<TableColumn>> byReferenceName = new HashMap<>();

    /** The same without the table's prefix: {@code order_id}. */
    private final Map<String, Set<TableColumn>> byShortName = new HashMap<>();

    /** Where the foreign keys on columns of a name lead, once for each. */
    private final Map<String, List<TableColumn>> foreignKeyTargets = new HashMap<>();

    /** The tables by their names, also those without a key of their own. */
    private final Map<String, List<Table>> tablesByName = new HashMap<>();

    private final Set<TableColumn> people = new LinkedHashSet<>();

    KeyNameIndex(Schema schema) {
        this.schema = schema;
        Findings ignored = new Findings(Way.IN_PLACE);
        this.references = new ReferenceResolver(schema, ignored);
        for (Table table : UserTables.all(schema)) {
            stems(snakeCase(table.name()))
                    .forEach(stem -> tablesByName
                            .computeIfAbsent(stem, absent -> new ArrayList<>())
                            .add(table));
            KeyRecord.of(schema, table)
                    .map(KeyRecord::key)
                    .or(() -> new NameLookup(schema, ignored).key(table))
                    .ifPresent(this::index);
            for (Constraint key : schema.foreignKeysFrom(table)) {
                String name = key.columns().get(0);
                if (key.columns().size() == 1
                        && !key.inherited()
                        && !PARENT.matcher(snakeCase(name)).matches()) {
                    foreignKeyTargets
                            .computeIfAbsent(name, absent -> new ArrayList<>())
                            .add(root(schema.origin(
                                    schema.table(key.parent()),
                                    key.parentColumns().get(0))));
                }
            }
        }
    }

    private void index(TableColumn ownKey) {
        TableColumn key = root(ownKey);
        keys.put(ownKey.table(), key);
        String table = snakeCase(ownKey.table().name());
        String column = snakeCase(ownKey.name());
        stems(table).forEach(stem -> add(byTable, stem, key));
        referenceNames(table, column).forEach(name -> add(byReferenceName, name, key));
        if (table.contains("_")) {
            referenceNames(rest(table), column).forEach(name -> add(byShortName, name, key));
        }
        if (column.contains("_") && key.equals(ownKey) && ownKey.column().hasDefault()) {
            add(byShortName, column, key);
        }
        if (PEOPLE.matcher(table).matches()) {
            people.add(key);
        }
    }

    /** A table's key, or the key that this repeats through a foreign key. */
    Optional<TableColumn> keyOf(Table table) {
        return Optional.ofNullable(keys.get(table));
    }

    /** The keys of the tables that have this name, or its plural. */
    Set<TableColumn> ofTable(String name) {
        return byTable.getOrDefault(name, Set.of());
    }

    /** The keys for which this is the usual name of a reference, such as {@code shop_order_id}. */
    Set<TableColumn> ofReference(String name) {
        return lookUp(byReferenceName, name);
    }

    /** The same for a name that lacks the table's prefix, such as {@code order_id}. */
    Set<TableColumn> ofShortReference(String name) {
        return lookUp(byShortName, name);
    }

    /** The keys of the tables of users, accounts, employees and the like. */
    Set<TableColumn> ofPeople() {
        return people;
    }

    /** The keys of the tables that the longest possible end of a name stands for. */
    Set<TableColumn> ofLastWords(String words) {
        String rest = words;
        while (!rest.isEmpty() && lookUp(byTable, rest).isEmpty()) {
            rest = rest(rest);
        }
        return lookUp(byTable, rest);
    }

    /** The key to which most foreign keys on columns of this name lead. */
    Set<TableColumn> usualTarget(String name) {
        List<TableColumn> targets =
                name.length() > 2 && name.toLowerCase(Locale.ROOT).endsWith("id")
                        ? foreignKeyTargets.getOrDefault(name, List.of())
                        : List.of();
        return targets.stream()
                .distinct()
                .filter(key -> 2 * Collections.frequency(targets, key) > targets.size())
                .collect(toSet());
    }

    /** Where the foreign keys lead that other tables of this name have on a column named as the given one. */
    Set<TableColumn> referencedByColumn(String tableName, TableColumn namesake) {
        return tablesByName.getOrDefault(tableName, List.of()).stream()
                .filter(table -> !table.equals(namesake.table()))
                .flatMap(table -> schema.column(table, namesake.name()).stream())
                .filter(column -> !references.parentsOf(column).isEmpty())
                .map(this::root)
                .collect(toSet());
    }

    /** The column at the top of the foreign keys that lead up from this one. */
    TableColumn root(TableColumn tableColumn) {
        Set<TableColumn> seen = new HashSet<>();
        TableColumn top = tableColumn;
        while (seen.add(top)) {
            top = references.parentsOf(top).stream().findFirst().orElse(top);
        }
        return top;
    }

    private static Set<TableColumn> lookUp(Map<String, Set<TableColumn>> index, String name) {
        return index.getOrDefault(name, index.getOrDefault(without(name, "s"), Set.of()));
    }

    private static List<String> referenceNames(String table, String column) {
        List<String> names = new ArrayList<>();
        for (String stem : stems(table)) {
            for (String ending : List.of("id", "key", "no", "ref", "fk", column)) {
                names.addAll(List.of(stem + "_" + ending, stem + ending));
            }
        }
        return names;
    }

    private static void add(Map<String, Set<TableColumn>> index, String name, TableColumn key) {
        index.computeIfAbsent(name, absent -> new LinkedHashSet<>()).add(key);
    }
}
