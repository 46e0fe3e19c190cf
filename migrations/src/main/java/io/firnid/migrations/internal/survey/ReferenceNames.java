package io.firnid.migrations.internal.survey;

import static io.firnid.migrations.internal.survey.Words.ACTOR;
import static io.firnid.migrations.internal.survey.Words.COPY_MARK;
import static io.firnid.migrations.internal.survey.Words.ELSEWHERE;
import static io.firnid.migrations.internal.survey.Words.NUMBER;
import static io.firnid.migrations.internal.survey.Words.PARENT;
import static io.firnid.migrations.internal.survey.Words.isInCopy;
import static io.firnid.migrations.internal.survey.Words.prefix;
import static io.firnid.migrations.internal.survey.Words.rest;
import static io.firnid.migrations.internal.survey.Words.snakeCase;
import static io.firnid.migrations.internal.survey.Words.stems;
import static io.firnid.migrations.internal.survey.Words.without;
import static java.util.stream.Collectors.toSet;

import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.NameLookup;
import io.firnid.migrations.internal.model.References;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Constraint;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.StoredState;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.state.KeyRecord;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Guesses from names which key a column without a foreign key refers to. Every key of the schema competes
 * for a column, so {@code forum_post_id} is not put down to {@code posts} when only that table is migrated.
 */
public final class ReferenceNames {
    /** How much a name says. */
    public enum Confidence {
        /** Such a name often means something else: {@code order_id} for {@code shop_orders}, or a bare {@code queue}. */
        DOUBTFUL,
        /** {@code last_post_id}, {@code creator_id}, or a name that has a foreign key in other tables. */
        LIKELY,
        /** {@code post_id} for {@code posts}. */
        EXACT
    }

    /** The keys that a column may refer to. */
    record Guess(List<TableColumn> keys, Confidence confidence) {
        /** Whether the name points at a table, and does not only hint at one. */
        boolean points() {
            return !keys.isEmpty() && confidence != Confidence.DOUBTFUL;
        }
    }

    private static final Pattern PEOPLE =
            Pattern.compile("(?:.*_)?(user|account|member|employee|staff|person|people)s?");
    private static final List<String> STAFF = List.of("admin", "admin_user", "employee", "staff", "member", "person");
    private static final Pattern MEASURE = Pattern.compile(
            "version|revision|position|level|status|state|type|order|rank|rating|score|year|day|page|line|.*s");

    /** The words that only say that a column is a reference. */
    private static final Pattern FILLER = Pattern.compile(
            "(?:^|_)(?:ids?|fk|pk|refs?|reference|keys?|nr|no|num|number|code|uuid|guid|list)(?=_|$)|_?\\d+$|^(?:id|fk|ref)|(?:ids?|fk|pk|ref|nr|key)$");

    private static final Pattern EXTENSION =
            Pattern.compile("_(?:details?|ext|extra|extension|info|meta|data|profile|settings|stats)$");
    private static final Pattern TOOLS =
            Pattern.compile("(?i)flyway_schema_history|databasechangelog(?:lock)?|firnid_.*");
    private static final Pattern QUALIFIER = Pattern.compile("::|[.\\\\/]");
    private static final Pattern KEY_TYPE =
            Pattern.compile("smallint|integer|bigint|uuid|numeric|real|double precision|text|character.*");

    private final Schema schema;
    private final References references;
    private final Map<Table, TableColumn> keys = new HashMap<>();

    /** For {@code shop_orders}: {@code shop_orders} and {@code shop_order}. */
    private final Map<String, Set<TableColumn>> byTable = new HashMap<>();

    /** For {@code shop_orders.id}: {@code shop_order_id} and the like. */
    private final Map<String, Set<TableColumn>> byName = new HashMap<>();

    /** The same without the table's prefix: {@code order_id}. */
    private final Map<String, Set<TableColumn>> byShortName = new HashMap<>();

    /** Where the foreign keys on columns of a name lead, once for each. */
    private final Map<String, List<TableColumn>> byHabit = new HashMap<>();

    /** The tables by their names, also those without a key of their own. */
    private final Map<String, List<Table>> originals = new HashMap<>();

    private final Set<TableColumn> people = new LinkedHashSet<>();

    ReferenceNames(Schema schema) {
        this.schema = schema;
        Findings ignored = new Findings(Way.IN_PLACE);
        this.references = new References(schema, ignored);
        for (Table table : userTables()) {
            stems(snakeCase(table.name()))
                    .forEach(stem -> originals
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
                    byHabit.computeIfAbsent(name, absent -> new ArrayList<>())
                            .add(root(schema.origin(
                                    schema.table(key.parent()),
                                    key.parentColumns().get(0))));
                }
            }
        }
    }

    private void index(TableColumn own) {
        TableColumn key = root(own);
        keys.put(own.table(), key);
        String table = snakeCase(own.table().name());
        String column = snakeCase(own.name());
        stems(table).forEach(stem -> add(byTable, stem, key));
        names(table, column).forEach(name -> add(byName, name, key));
        if (table.contains("_")) {
            names(rest(table), column).forEach(name -> add(byShortName, name, key));
        }
        if (column.contains("_") && key.equals(own) && own.column().hasDefault()) {
            add(byShortName, column, key);
        }
        if (PEOPLE.matcher(table).matches()) {
            people.add(key);
        }
    }

    /** Whether a column holds integers that end before {@code bigint} does. */
    public static boolean isNarrow(TableColumn tableColumn) {
        return Column.INTEGER_TYPES.getOrDefault(tableColumn.column().elementType(), Long.MAX_VALUE) < Long.MAX_VALUE;
    }

    /** Whether a table belongs to Firnid, Flyway or Liquibase. */
    public static boolean isToolTable(Table table) {
        return TOOLS.matcher(table.name()).matches();
    }

    /** The columns without a foreign key that could hold a key, outside Firnid's own tables. */
    List<TableColumn> looseColumns() {
        List<TableColumn> loose = new ArrayList<>();
        for (Table table : userTables()) {
            Set<String> tied = schema.family(table).stream()
                    .flatMap(member -> schema.foreignKeysFrom(member).stream())
                    .flatMap(key -> key.columns().stream())
                    .collect(toSet());
            schema.columns(table).stream()
                    .filter(column -> !column.inherited()
                            && !tied.contains(column.name())
                            && (KEY_TYPE.matcher(column.elementType()).matches() || Sampler.isDocument(column))
                            && !isSecondForm(table, column)
                            && !StoredState.isHelperColumn(column.name()))
                    .forEach(column -> loose.add(new TableColumn(table, column)));
        }
        return loose;
    }

    /** Whether it is named as the old or the new form of another column, which an unfinished migration may have added. */
    private boolean isSecondForm(Table table, Column column) {
        String other = column.name().replaceFirst("^legacy_|_snowflake$", "");
        return !other.equals(column.name()) && schema.column(table, other).isPresent();
    }

    /** What a column is likely to refer to. The first rule that names any table counts. */
    Guess guess(TableColumn tableColumn) {
        List<TableColumn> mirrored = mirrored(tableColumn);
        if (!mirrored.isEmpty()) {
            return new Guess(mirrored, Confidence.EXACT);
        }
        Guess guess = byName(tableColumn);
        return NUMBER.matcher(snakeCase(tableColumn.name())).matches()
                        && guess.keys().stream().noneMatch(key -> key.name().equals(tableColumn.name()))
                ? new Guess(
                        guess.keys().stream()
                                .filter(key -> !key.table().equals(tableColumn.table())
                                        || tableColumn.name().endsWith("by"))
                                .toList(),
                        Confidence.DOUBTFUL)
                : guess;
    }

    private Guess byName(TableColumn tableColumn) {
        String words = snakeCase(tableColumn.name());
        String prefix = prefix(snakeCase(tableColumn.table().name()));

        List<TableColumn> found = fitting(tableColumn, named(byName, words));
        if (!found.isEmpty()) {
            // In forum_votes, post_id fits forum_posts as well as posts.
            Set<TableColumn> both = new HashSet<>(found);
            prefixed(prefix, words).stream()
                    .filter(key -> !key.table().equals(tableColumn.table()))
                    .forEach(both::add);
            both.removeIf(key -> isPeer(tableColumn, key));
            found = fitting(tableColumn, both);
            boolean ownName = found.contains(keys.get(tableColumn.table())) && !tableColumn.inPrimaryKey();
            return new Guess(found, ownName || found.isEmpty() ? Confidence.DOUBTFUL : Confidence.EXACT);
        }
        if (tableColumn.column().hasDefault() && tableColumn.equals(keys.get(tableColumn.table()))) {
            // A copy that was made with LIKE has the key's default too.
            found = isInCopy(tableColumn) ? fitting(tableColumn, copied(tableColumn)) : List.of();
            return new Guess(found, found.isEmpty() ? Confidence.DOUBTFUL : Confidence.LIKELY);
        }
        if (typeColumn(tableColumn).isPresent() || isFromElsewhere(words)) {
            return new Guess(List.of(), Confidence.DOUBTFUL);
        }
        found = fitting(tableColumn, habit(tableColumn.name()));
        for (String rest = words; found.isEmpty() && !rest.isEmpty(); rest = rest(rest)) {
            found = fitting(tableColumn, prefixed(prefix, rest));
            found = found.isEmpty() ? fitting(tableColumn, named(byName, rest)) : found;
        }
        found = found.isEmpty() ? fitting(tableColumn, byConvention(tableColumn, words)) : found;
        return found.isEmpty()
                ? new Guess(fitting(tableColumn, byHint(tableColumn, words)), Confidence.DOUBTFUL)
                : new Guess(found, Confidence.LIKELY);
    }

    /** Whether both are the keys of tables of one name that the application numbers, as in a schema for each tenant. */
    private boolean isPeer(TableColumn tableColumn, TableColumn key) {
        return tableColumn.equals(keys.get(tableColumn.table()))
                && tableColumn.table().name().equals(key.table().name())
                && tableColumn.name().equals(key.name())
                && tableColumn.column().isInteger()
                && key.column().sequence() == null
                && !isInCopy(tableColumn);
    }

    /** The keys that a name leads to with its table's first word before it. A bare {@code id} leads to none. */
    private Set<TableColumn> prefixed(String prefix, String words) {
        return named(byName, prefix + words).stream()
                .filter(key -> !stems(snakeCase(key.table().name())).contains(without(prefix, "_")))
                .collect(toSet());
    }

    /** Whether a name speaks of another system. A word that names a table, as {@code provider} may, does not. */
    private boolean isFromElsewhere(String words) {
        return ELSEWHERE.matcher(words).results().anyMatch(word -> !byTable.containsKey(word.group(1)));
    }

    /** The keys of the tables that a polymorphic reference means by a type such as {@code ForumPost} or {@code Shop::Order}. */
    List<TableColumn> ofType(TableColumn tableColumn, String type) {
        String[] parts = QUALIFIER.split(type, -1);
        String words = snakeCase(String.join("_", parts));
        String last = parts.length == 1 ? words : snakeCase(parts[parts.length - 1]);
        return fitting(tableColumn, byTable.getOrDefault(words, byTable.getOrDefault(last, Set.of())));
    }

    /** The same for a subclass, which tends to end with its table's name, as {@code OutletShop} does. */
    List<TableColumn> ofSubtype(TableColumn tableColumn, String type) {
        return fitting(
                tableColumn, byLastWords(snakeCase(QUALIFIER.matcher(type).replaceAll("_"))));
    }

    /** Whether the column is its table's own key, or may have been before an online migration that kept the values. */
    boolean isOwnKey(TableColumn column) {
        return column.equals(keys.get(column.table()))
                || (column.table().primaryKey().equals(List.of(column.name()))
                        && !keys.containsKey(column.table())
                        && !isInCopy(column))
                || (column.isUnique()
                        && KeyRecord.of(schema, column.table())
                                .filter(record -> record.isOnline() && record.keptKeys())
                                .isPresent());
    }

    /**
     * Whether it is the {@code id} of a table without a primary key, and nothing marks that table as a copy of the other:
     * neither its name, nor a revision number, nor that it has only columns of the other.
     */
    boolean isUnconstrainedKey(TableColumn column, Table other) {
        Table table = column.table();
        return column.name().equalsIgnoreCase("id")
                && table.primaryKey().isEmpty()
                && !isInCopy(column)
                && !Words.mentions(table, other)
                && schema.columns(table).stream().noneMatch(Words::isRevision)
                && schema.columns(table).stream()
                        .anyMatch(own -> schema.column(other, own.name()).isEmpty());
    }

    private Set<TableColumn> byLastWords(String words) {
        String rest = words;
        while (!rest.isEmpty() && named(byTable, rest).isEmpty()) {
            rest = rest(rest);
        }
        return named(byTable, rest);
    }

    /** The column beside it that says which table each row refers to, as in Rails, Django and audit tables. */
    Optional<String> typeColumn(TableColumn tableColumn) {
        String name = snakeCase(tableColumn.name());
        String stem = name.replaceFirst("_?(?:id|pk|key)$", "");
        if (stem.isEmpty() || stem.equals(name)) {
            return Optional.empty();
        }
        String paired = Pattern.quote(stem) + "_?(?:type|class|kind|model|table)(?:_?(?:id|name))?"
                + (stem.endsWith("object") ? "|" + Pattern.quote(without(stem, "object")) + "content_type(?:_id)?" : "")
                + (stem.matches("row|record|entity|object") ? "|(?:table|entity|model)_?name" : "");
        Pattern type = Pattern.compile(paired);
        return schema.columns(tableColumn.table()).stream()
                .map(Column::name)
                .filter(other -> type.matcher(snakeCase(other)).matches())
                .findFirst();
    }

    /** The key to which most foreign keys on columns of this name lead. */
    private Set<TableColumn> habit(String name) {
        List<TableColumn> targets =
                name.length() > 2 && name.toLowerCase(Locale.ROOT).endsWith("id")
                        ? byHabit.getOrDefault(name, List.of())
                        : List.of();
        return targets.stream()
                .distinct()
                .filter(key -> 2 * Collections.frequency(targets, key) > targets.size())
                .collect(toSet());
    }

    /** In an audit table or another copy: where the foreign key of the original's column of that name leads. */
    List<TableColumn> mirrored(TableColumn tableColumn) {
        String name = snakeCase(tableColumn.table().name());
        Set<TableColumn> parents = isInCopy(tableColumn)
                ? originals.getOrDefault(COPY_MARK.matcher(name).replaceFirst(""), List.of()).stream()
                        .filter(table -> !table.equals(tableColumn.table()))
                        .flatMap(table -> schema.column(table, tableColumn.name()).stream())
                        .filter(column -> !references.parentsOf(column).isEmpty())
                        .map(this::root)
                        .collect(toSet())
                : Set.of();
        return fitting(tableColumn, parents);
    }

    /** The key that a column copies, if its table is named as a copy of the key's. */
    private Set<TableColumn> copied(TableColumn tableColumn) {
        String table = snakeCase(tableColumn.table().name());
        String original = COPY_MARK.matcher(table).replaceFirst("");
        Set<TableColumn> found = new HashSet<>();
        for (TableColumn key : (!isInCopy(tableColumn) && isOwnKey(tableColumn))
                ? Set.<TableColumn>of()
                : byTable.getOrDefault(original, Set.of())) {
            schema.column(key.table(), tableColumn.name())
                    .map(this::root)
                    .filter(copied -> copied.inPrimaryKey() && !key.table().equals(tableColumn.table()))
                    .ifPresent(found::add);
        }
        return found;
    }

    /** A copy's key, a row's parent, or the person who did something. */
    private Set<TableColumn> byConvention(TableColumn tableColumn, String words) {
        Set<TableColumn> found = copied(tableColumn);
        if (found.isEmpty() && words.matches("parent(?:_?id)?") && keys.containsKey(tableColumn.table())) {
            found.add(keys.get(tableColumn.table()));
        }
        if (found.isEmpty() && ACTOR.matcher(words).matches()) {
            Set<TableColumn> users = byTable.getOrDefault("user", Set.of());
            if (users.isEmpty()) {
                return people;
            }
            found.addAll(users);
            STAFF.forEach(table -> found.addAll(byTable.getOrDefault(table, Set.of())));
        }
        return found;
    }

    private Set<TableColumn> byHint(TableColumn tableColumn, String words) {
        if (PARENT.matcher(words).matches() && keys.containsKey(tableColumn.table())) {
            return Set.of(keys.get(tableColumn.table()));
        }
        if (tableColumn.name().equalsIgnoreCase("id")) {
            // A table that extends another, as shop_details does, may share its key.
            String table = snakeCase(tableColumn.table().name());
            return isOwnKey(tableColumn) && EXTENSION.matcher(table).find()
                    ? byTable.getOrDefault(EXTENSION.matcher(table).replaceFirst(""), Set.of())
                    : Set.of();
        }
        String noun = FILLER.matcher(words).replaceAll("").replaceFirst("^_", "");
        boolean measure = words.matches("(?:num|n|total|max|min|count)_.*")
                || (noun.equals(words)
                        && !tableColumn.column().isArray()
                        && !Sampler.isDocument(tableColumn.column())
                        && MEASURE.matcher(words).matches());
        Set<TableColumn> found = measure ? Set.of() : byLastWords(noun);
        return found.isEmpty() ? named(byShortName, words) : found;
    }

    /** Those of the keys that the column could hold. Of several, those whose tables are nearest to its own by schema and name. */
    private List<TableColumn> fitting(TableColumn tableColumn, Set<TableColumn> candidates) {
        List<TableColumn> fitting = candidates.stream()
                .filter(key -> !key.equals(tableColumn) && mayHold(tableColumn.column(), key))
                .sorted(Comparator.comparing(TableColumn::toString))
                .toList();
        // A namesake with another key column is no rival, but an audit table with a key of its own.
        Map<List<String>, Integer> nearest = new HashMap<>();
        Function<TableColumn, List<String>> rivals = key -> fitting.stream()
                        .anyMatch(
                                other -> other.table().name().equals(key.table().name())
                                        && !other.name().equals(key.name()))
                ? List.of(key.name())
                : List.of();
        fitting.forEach(key -> nearest.merge(rivals.apply(key), nearness(tableColumn, key), Math::max));
        return fitting.stream()
                .filter(key -> Objects.equals(nearest.get(rivals.apply(key)), nearness(tableColumn, key)))
                .toList();
    }

    /** Whether a column's type can hold the key, or could before the key's migration. */
    private boolean mayHold(Column column, TableColumn key) {
        return column.elementType().matches("text|character.*")
                || Sampler.isDocument(column)
                || Stream.concat(
                                Stream.of(key),
                                KeyRecord.of(schema, key.table())
                                        .flatMap(record -> record.legacyColumn(schema))
                                        .stream())
                        .anyMatch(source ->
                                source.column().isUuid() == column.elementType().equals("uuid"));
    }

    private static int nearness(TableColumn tableColumn, TableColumn key) {
        return (tableColumn.table().schema().equals(key.table().schema()) ? 2 : 0)
                + (tableColumn.table().name().startsWith(prefix(key.table().name())) ? 1 : 0);
    }

    /** The column at the top of the foreign keys that lead up from this one. */
    private TableColumn root(TableColumn tableColumn) {
        Set<TableColumn> seen = new HashSet<>();
        TableColumn top = tableColumn;
        while (seen.add(top)) {
            top = references.parentsOf(top).stream().findFirst().orElse(top);
        }
        return top;
    }

    private List<Table> userTables() {
        return schema.parts().tables().stream()
                .filter(table -> table.isTable() && !table.partition() && !isToolTable(table))
                .toList();
    }

    private static Set<TableColumn> named(Map<String, Set<TableColumn>> index, String name) {
        return index.getOrDefault(name, index.getOrDefault(without(name, "s"), Set.of()));
    }

    private static List<String> names(String table, String column) {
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
