package io.firnid.migrations.internal.survey;

import static io.firnid.migrations.internal.survey.NameWords.ACTOR;
import static io.firnid.migrations.internal.survey.NameWords.COPY_MARK;
import static io.firnid.migrations.internal.survey.NameWords.EXTERNAL_SYSTEM;
import static io.firnid.migrations.internal.survey.NameWords.NUMBER;
import static io.firnid.migrations.internal.survey.NameWords.PARENT;
import static io.firnid.migrations.internal.survey.NameWords.isInCopy;
import static io.firnid.migrations.internal.survey.NameWords.prefix;
import static io.firnid.migrations.internal.survey.NameWords.rest;
import static io.firnid.migrations.internal.survey.NameWords.snakeCase;
import static io.firnid.migrations.internal.survey.NameWords.stems;
import static io.firnid.migrations.internal.survey.NameWords.without;
import static java.util.stream.Collectors.toSet;

import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.state.KeyRecord;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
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
    /** How surely a column's name identifies a table. */
    public enum Confidence {
        /** Such a name often means something else: {@code order_id} for {@code shop_orders}, or a bare {@code queue}. */
        DOUBTFUL,
        /** {@code last_post_id}, {@code creator_id}, or a name that has a foreign key in other tables. */
        LIKELY,
        /** {@code post_id} for {@code posts}. */
        EXACT
    }

    /** The keys that a column may refer to. */
    record NameGuess(List<TableColumn> keys, Confidence confidence) {
        /** Whether the name points at a table, and does not only hint at one. */
        boolean identifiesTable() {
            return !keys.isEmpty() && confidence != Confidence.DOUBTFUL;
        }
    }

    private static final List<String> STAFF = List.of("admin", "admin_user", "employee", "staff", "member", "person");
    private static final Pattern MEASURE = Pattern.compile(
            "version|revision|position|level|status|state|type|order|rank|rating|score|year|day|page|line|.*s");

    /** The words that only say that a column is a reference. */
    private static final Pattern FILLER = Pattern.compile(
            "(?:^|_)(?:ids?|fk|pk|refs?|reference|keys?|nr|no|num|number|code|uuid|guid|list)(?=_|$)|_?\\d+$|^(?:id|fk|ref)|(?:ids?|fk|pk|ref|nr|key)$");

    private static final Pattern EXTENSION =
            Pattern.compile("_(?:details?|ext|extra|extension|info|meta|data|profile|settings|stats)$");
    private static final Pattern QUALIFIER = Pattern.compile("::|[.\\\\/]");

    private final Schema schema;
    private final KeyNameIndex index;

    ReferenceNames(Schema schema) {
        this.schema = schema;
        this.index = new KeyNameIndex(schema);
    }

    /** What a column is likely to refer to. The first rule that names any table counts. */
    NameGuess guess(TableColumn tableColumn) {
        List<TableColumn> originalTargets = originalTargets(tableColumn);
        if (!originalTargets.isEmpty()) {
            return new NameGuess(originalTargets, Confidence.EXACT);
        }
        NameGuess guess = guessByName(tableColumn);
        return NUMBER.matcher(snakeCase(tableColumn.name())).matches()
                        && guess.keys().stream().noneMatch(key -> key.name().equals(tableColumn.name()))
                ? new NameGuess(
                        guess.keys().stream()
                                .filter(key -> !key.table().equals(tableColumn.table())
                                        || tableColumn.name().endsWith("by"))
                                .toList(),
                        Confidence.DOUBTFUL)
                : guess;
    }

    private NameGuess guessByName(TableColumn tableColumn) {
        String words = snakeCase(tableColumn.name());
        String prefix = prefix(snakeCase(tableColumn.table().name()));

        List<TableColumn> found = bestFitting(tableColumn, index.ofReference(words));
        if (!found.isEmpty()) {
            // In forum_votes, post_id fits forum_posts as well as posts.
            Set<TableColumn> both = new HashSet<>(found);
            withTablePrefix(prefix, words).stream()
                    .filter(key -> !key.table().equals(tableColumn.table()))
                    .forEach(both::add);
            both.removeIf(key -> isTenantCounterpart(tableColumn, key));
            found = bestFitting(tableColumn, both);
            boolean ownName =
                    index.keyOf(tableColumn.table()).filter(found::contains).isPresent() && !tableColumn.inPrimaryKey();
            return new NameGuess(found, ownName || found.isEmpty() ? Confidence.DOUBTFUL : Confidence.EXACT);
        }
        if (tableColumn.column().hasDefault() && isIndexedKey(tableColumn)) {
            // A copy that was made with LIKE has the key's default too.
            found = isInCopy(tableColumn) ? bestFitting(tableColumn, copiedKeys(tableColumn)) : List.of();
            return new NameGuess(found, found.isEmpty() ? Confidence.DOUBTFUL : Confidence.LIKELY);
        }
        if (TypeColumns.byName(schema, tableColumn).isPresent() || namesExternalSystem(words)) {
            return new NameGuess(List.of(), Confidence.DOUBTFUL);
        }
        found = bestFitting(tableColumn, index.usualTarget(tableColumn.name()));
        for (String rest = words; found.isEmpty() && !rest.isEmpty(); rest = rest(rest)) {
            found = bestFitting(tableColumn, withTablePrefix(prefix, rest));
            found = found.isEmpty() ? bestFitting(tableColumn, index.ofReference(rest)) : found;
        }
        found = found.isEmpty() ? bestFitting(tableColumn, byConvention(tableColumn, words)) : found;
        return found.isEmpty()
                ? new NameGuess(bestFitting(tableColumn, byHint(tableColumn, words)), Confidence.DOUBTFUL)
                : new NameGuess(found, Confidence.LIKELY);
    }

    /** Whether both are the keys of tables that share a name and that the application numbers, as with a schema per tenant. */
    private boolean isTenantCounterpart(TableColumn tableColumn, TableColumn key) {
        return isIndexedKey(tableColumn)
                && tableColumn.table().name().equals(key.table().name())
                && tableColumn.name().equals(key.name())
                && tableColumn.column().isInteger()
                && key.column().sequence() == null
                && !isInCopy(tableColumn);
    }

    /** The keys that a name leads to with its table's first word before it. A bare {@code id} leads to none. */
    private Set<TableColumn> withTablePrefix(String prefix, String words) {
        return index.ofReference(prefix + words).stream()
                .filter(key -> !stems(snakeCase(key.table().name())).contains(without(prefix, "_")))
                .collect(toSet());
    }

    /** Whether a name speaks of another system. A word that names a table, as {@code provider} may, does not. */
    private boolean namesExternalSystem(String words) {
        return EXTERNAL_SYSTEM
                .matcher(words)
                .results()
                .anyMatch(word -> index.ofTable(word.group(1)).isEmpty());
    }

    /** The keys of the tables that a polymorphic reference means by a type such as {@code ForumPost} or {@code Shop::Order}. */
    List<TableColumn> ofType(TableColumn tableColumn, String type) {
        String[] parts = QUALIFIER.split(type, -1);
        String words = snakeCase(String.join("_", parts));
        String last = parts.length == 1 ? words : snakeCase(parts[parts.length - 1]);
        return bestFitting(tableColumn, index.ofTable(index.ofTable(words).isEmpty() ? last : words));
    }

    /** The same for a subclass, which tends to end with its table's name, as {@code OutletShop} does. */
    List<TableColumn> ofSubtype(TableColumn tableColumn, String type) {
        return bestFitting(
                tableColumn, index.ofLastWords(snakeCase(QUALIFIER.matcher(type).replaceAll("_"))));
    }

    private boolean isIndexedKey(TableColumn column) {
        return index.keyOf(column.table()).filter(column::equals).isPresent();
    }

    /** Whether the column is its table's own key, or may have been before an online migration that kept the values. */
    boolean isOwnKey(TableColumn column) {
        return isIndexedKey(column)
                || (column.table().primaryKey().equals(List.of(column.name()))
                        && index.keyOf(column.table()).isEmpty()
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
                && !NameWords.mentions(table, other)
                && schema.columns(table).stream().noneMatch(NameWords::isRevision)
                && schema.columns(table).stream()
                        .anyMatch(own -> schema.column(other, own.name()).isEmpty());
    }

    /** For a column of an audit table or another copy, the keys that the same column of the original table refers to. */
    List<TableColumn> originalTargets(TableColumn tableColumn) {
        String original =
                COPY_MARK.matcher(snakeCase(tableColumn.table().name())).replaceFirst("");
        return isInCopy(tableColumn)
                ? bestFitting(tableColumn, index.referencedByColumn(original, tableColumn))
                : List.of();
    }

    /** The key that a column copies, if its table is named as a copy of the key's. */
    private Set<TableColumn> copiedKeys(TableColumn tableColumn) {
        String table = snakeCase(tableColumn.table().name());
        String original = COPY_MARK.matcher(table).replaceFirst("");
        Set<TableColumn> found = new HashSet<>();
        for (TableColumn key :
                (!isInCopy(tableColumn) && isOwnKey(tableColumn)) ? Set.<TableColumn>of() : index.ofTable(original)) {
            schema.column(key.table(), tableColumn.name())
                    .map(index::root)
                    .filter(copied -> copied.inPrimaryKey() && !key.table().equals(tableColumn.table()))
                    .filter(copied -> !tableColumn.identifiesItsRows() || !addsReference(tableColumn.table(), key))
                    .ifPresent(found::add);
        }
        return found;
    }

    /** Whether a copy has a column of its own for the original's key, as {@code order_history.order_id} is. */
    private boolean addsReference(Table copy, TableColumn key) {
        return schema.columns(copy).stream()
                .filter(column -> schema.column(key.table(), column.name()).isEmpty())
                .anyMatch(column -> index.ofReference(snakeCase(column.name())).contains(key));
    }

    /** A copy's key, a row's parent, or the person who did something. */
    private Set<TableColumn> byConvention(TableColumn tableColumn, String words) {
        Set<TableColumn> found = copiedKeys(tableColumn);
        if (found.isEmpty() && words.matches("parent(?:_?id)?")) {
            index.keyOf(tableColumn.table()).ifPresent(found::add);
        }
        if (found.isEmpty() && ACTOR.matcher(words).matches()) {
            Set<TableColumn> users = index.ofTable("user");
            if (users.isEmpty()) {
                return index.ofPeople();
            }
            found.addAll(users);
            STAFF.forEach(table -> found.addAll(index.ofTable(table)));
        }
        return found;
    }

    private Set<TableColumn> byHint(TableColumn tableColumn, String words) {
        Optional<TableColumn> ownKey = index.keyOf(tableColumn.table());
        if (PARENT.matcher(words).matches() && ownKey.isPresent()) {
            return Set.of(ownKey.get());
        }
        if (tableColumn.name().equalsIgnoreCase("id")) {
            // A table that extends another, as shop_details does, may share its key.
            String table = snakeCase(tableColumn.table().name());
            return isOwnKey(tableColumn) && EXTENSION.matcher(table).find()
                    ? index.ofTable(EXTENSION.matcher(table).replaceFirst(""))
                    : Set.of();
        }
        String noun = FILLER.matcher(words).replaceAll("").replaceFirst("^_", "");
        boolean measure = words.matches("(?:num|n|total|max|min|count)_.*")
                || (noun.equals(words)
                        && !tableColumn.column().isArray()
                        && !Sampler.isDocument(tableColumn.column())
                        && MEASURE.matcher(words).matches());
        Set<TableColumn> found = measure ? Set.of() : index.ofLastWords(noun);
        return found.isEmpty() ? index.ofShortReference(words) : found;
    }

    /** Those of the keys that the column could hold. Of several, those whose tables are nearest to its own by schema and name. */
    private List<TableColumn> bestFitting(TableColumn tableColumn, Set<TableColumn> candidates) {
        List<TableColumn> fitting = candidates.stream()
                .filter(key -> !key.equals(tableColumn) && mayHold(tableColumn.column(), key))
                .sorted(Comparator.comparing(TableColumn::toString))
                .toList();
        // A table of the same name with another key column is an audit table with its own key, so the two do not
        // compete.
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
}
