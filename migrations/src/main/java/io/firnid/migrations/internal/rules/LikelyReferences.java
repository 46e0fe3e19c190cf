package io.firnid.migrations.internal.rules;

import static io.firnid.migrations.internal.sql.Text.concat;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.Lookup;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.model.WideKeys;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Place;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Stored;
import io.firnid.migrations.internal.schema.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Points out columns that are named like a reference to a key but have no foreign key. */
public final class LikelyReferences {
    private static final Pattern WORD_BREAK = Pattern.compile("(?<=[a-z0-9])(?=[A-Z])|[ -]");
    private static final Pattern PARENT = Pattern.compile("(?:.*_)?parent(?:_?id)?");
    private static final Pattern PEOPLE = Pattern.compile("(?:.*_)?(?:user|account|member|employee|staff)s?");
    private static final Pattern ACTOR =
            Pattern.compile(".*_by(?:_id)?|(?:.*_)?(?:author|owner|creator|assignee)(?:_?id)?");
    private static final Pattern COPY_MARK =
            Pattern.compile("_(?:aud|audit|hist|history|archive|log|versions?|backup)$|historical_?");
    private static final Pattern NO_KEY_TYPE =
            Pattern.compile("boolean|date|time.*|json.*|inet|bytea|double precision|real");

    private final Schema schema;
    private final Map<String, Set<Place>> byName = new HashMap<>();
    private final Map<String, Set<Place>> byColumn = new HashMap<>();
    private final Map<Table, Place> keys = new HashMap<>();
    private final List<Place> people = new ArrayList<>();

    /** A look at the schema for references to these keys. */
    public LikelyReferences(Schema schema, Map<Place, List<Place>> keysWithReferences) {
        this.schema = schema;
        keysWithReferences.forEach((key, references) -> {
            keys.put(key.table(), key);
            String table = snakeCase(key.table().name());
            String column = snakeCase(key.name());
            // For shop_orders.id: shop_order_id, order_id, last_order_id and order_ids.
            for (String stem : concat(stems(table), stems(table.replaceFirst("^[^_]+_(?=.)", "")))) {
                for (String ending : List.of("id", "key", "no", "ref", "fk", column)) {
                    add(byName, stem + "_" + ending, key);
                    add(byName, stem + ending, key);
                }
            }
            if (column.contains("_")) {
                add(byName, column, key);
            }
            references.stream()
                    .filter(place -> place.name().matches("(?i).+id")
                            && !PARENT.matcher(snakeCase(place.name())).matches())
                    .forEach(place -> add(byColumn, place.name(), key));
            for (Place place : concat(List.of(key), references)) {
                stems(snakeCase(place.table().name())).forEach(stem -> add(byColumn, stem + "." + place.name(), key));
            }
            if (PEOPLE.matcher(table).matches()) {
                people.add(key);
            }
        });
    }

    static void check(Migration migration, Findings findings) {
        if (migration.keys().isEmpty()) {
            return;
        }
        Schema schema = migration.schema();
        Map<Place, KeyChange> changes = migration.keys().stream().collect(toMap(KeyChange::key, key -> key));
        LikelyReferences likely = new LikelyReferences(
                schema,
                migration.keys().stream()
                        .collect(toMap(
                                KeyChange::key,
                                key -> key.places().subList(1, key.places().size()))));
        Map<Place, Reference> known = migration.keys().stream()
                .flatMap(key -> key.holders().stream())
                .collect(toMap(Reference::place, reference -> reference, (first, second) -> first));
        Lookup lookup = new Lookup(schema, new Findings(migration.way()));
        Set<Place> dismissed = migration.keys().stream()
                .flatMap(key -> key.request().unrelated().stream())
                .flatMap(name -> lookup.column(name).stream())
                .collect(toSet());
        boolean newValues = !migration.keys().stream().allMatch(KeyChange::keepsKeys);
        for (Place place : likely.looseColumns()) {
            List<Place> parents = likely.parents(place);
            Optional<String> type = likely.typeColumn(place);
            if (dismissed.contains(place) || known.get(place) instanceof Reference.Polymorphic) {
                continue;
            }
            for (Place parent : known.containsKey(place) ? List.<Place>of() : parents) {
                if (!requireNonNull(changes.get(parent)).keepsKeys()
                        || !place.column().elementType().equals(WideKeys.TYPE)) {
                    findings.add(
                            Code.LIKELY_REFERENCE,
                            place,
                            place + " looks like a reference to " + parent.table()
                                    + " but has no foreign key, so it is left as it is.",
                            "If it is one, declare it.");
                }
            }
            if (parents.isEmpty()
                    && type.isPresent()
                    && (newValues
                            || (place.column().isInteger()
                                    && !place.column().baseType().equals(WideKeys.TYPE)))) {
                findings.add(
                        Code.LIKELY_POLYMORPHIC,
                        place,
                        place + " may hold the keys of several tables, told apart by " + type.get()
                                + (known.containsKey(place)
                                        ? ", but every row of it is translated."
                                        : ", and is left as it is."),
                        "If it holds those of a migrated table, declare it as a polymorphic reference.");
            }
        }
    }

    /** The columns without a foreign key that could hold a key, outside Firnid's own tables. */
    public List<Place> looseColumns() {
        List<Place> loose = new ArrayList<>();
        for (Table table : schema.parts().tables()) {
            if (table.isTable() && !table.partition() && !table.name().startsWith("firnid_")) {
                Set<String> tied = schema.foreignKeysFrom(table).stream()
                        .flatMap(key -> key.columns().stream())
                        .collect(toSet());
                schema.columns(table).stream()
                        .filter(column -> !column.inherited()
                                && !tied.contains(column.name())
                                && !NO_KEY_TYPE.matcher(column.baseType()).matches()
                                && !column.name().startsWith("legacy_")
                                && !column.name().endsWith("_snowflake")
                                && !Stored.isHelperColumn(column.name()))
                        .forEach(column -> loose.add(new Place(table, column)));
            }
        }
        return loose;
    }

    /** The keys that a column is likely to refer to. Of the names that match, the longest counts. */
    public List<Place> parents(Place place) {
        String words = snakeCase(place.name());
        Set<Place> found = new LinkedHashSet<>();
        for (String rest = words; found.isEmpty() && !rest.isEmpty(); rest = rest.replaceFirst("^[^_]*_?", "")) {
            found.addAll(byName.getOrDefault(rest, Set.of()));
            found.addAll(byName.getOrDefault(rest.replaceFirst("s$", ""), Set.of()));
        }
        if (found.isEmpty() && typeColumn(place).isEmpty()) {
            String table = snakeCase(place.table().name());
            String original = COPY_MARK.matcher(table).replaceFirst("");
            found.addAll(byColumn.getOrDefault(place.name(), Set.of()));
            if (!place.column().hasDefault() && !original.equals(table)) {
                found.addAll(byColumn.getOrDefault(original + "." + place.name(), Set.of()));
            }
            if ((place.column().isInteger() || words.endsWith("id"))
                    && PARENT.matcher(words).matches()
                    && keys.containsKey(place.table())) {
                found.add(keys.get(place.table()));
            }
            if (found.isEmpty()
                    && place.column().isInteger()
                    && ACTOR.matcher(words).matches()) {
                found.addAll(people);
            }
        }
        return found.stream()
                .filter(key -> !key.equals(place)
                        && key.column().isUuid() == place.column().elementType().equals("uuid"))
                .sorted(Comparator.comparing(Place::toString))
                .toList();
    }

    /** The column beside it that says which table each row refers to, as in Rails and Django. */
    public Optional<String> typeColumn(Place place) {
        String name = place.name().toLowerCase(Locale.ROOT);
        return schema.columns(place.table()).stream()
                .map(Column::name)
                .filter(other -> name.matches("(?s).+id")
                        && (other.equalsIgnoreCase(name.replaceFirst("id$", "type"))
                                || (name.equals("object_id") && other.equals("content_type_id"))))
                .findFirst();
    }

    private static void add(Map<String, Set<Place>> index, String name, Place key) {
        index.computeIfAbsent(name, absent -> new LinkedHashSet<>()).add(key);
    }

    private static List<String> stems(String table) {
        return List.of(
                table, table.replaceFirst("s$", ""), table.replaceFirst("es$", ""), table.replaceFirst("ies$", "y"));
    }

    private static String snakeCase(String name) {
        return WORD_BREAK.matcher(name).replaceAll("_").toLowerCase(Locale.ROOT);
    }
}
