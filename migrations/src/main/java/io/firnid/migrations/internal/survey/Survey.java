package io.firnid.migrations.internal.survey;

import static io.firnid.migrations.internal.sql.Text.concat;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.KeySources;
import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.model.References;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.state.KeyRecord;
import io.firnid.migrations.internal.survey.Holder.Place;
import io.firnid.migrations.internal.survey.ReferenceNames.Confidence;
import io.firnid.migrations.internal.survey.ReferenceNames.Guess;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the places that hold some tables' keys. Small numbers are keys of every table, so the less a name says, the more
 * the values must: see {@link #speaks}.
 */
public final class Survey {
    /** A place that this many tables fit is reported without trying the rest. */
    private static final int MOST_TABLES = 5;

    /**
     * A table whose keys are looked for.
     *
     * @param source the column that has the values in question: the key, or the legacy key
     * @param from only numbers from this one on count
     * @param below and only those below this one
     */
    record Target(TableColumn key, TableColumn source, long from, long below) {
        static Target of(TableColumn key) {
            return new Target(key, key, 1, Long.MAX_VALUE);
        }
    }

    /** A reference that is known, to a key that may be none of the targets. */
    record Known(TableColumn key, Reference reference) {}

    /**
     * What was found.
     *
     * @param mistaken the places that a known reference takes for one table's, though their type names the holder's
     * @param borrowed the targets' keys that themselves hold the keys of a table that is no target
     * @param open the polymorphic places for which no table was found
     * @param unsearched the polymorphic columns whose search for rare types was cut short
     */
    public record Result(
            List<Holder> holders,
            List<Holder> mistaken,
            List<Holder> borrowed,
            List<Place> open,
            List<Place> unsearched) {
        /** The holders of each place, which are several where several tables fit it. */
        public Collection<List<Holder>> byPlace() {
            return holders.stream()
                    .collect(groupingBy(Holder::place, LinkedHashMap::new, toList()))
                    .values();
        }
    }

    private final Schema schema;
    private final ReferenceNames names;
    private final KeySources sources;
    private final Sampler sampler;
    private final KeyLookup lookup;
    private final Map<TableColumn, Target> targets = new LinkedHashMap<>();
    private final Map<TableColumn, List<Known>> known;
    private final Result result =
            new Result(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());

    private Survey(
            Schema schema,
            ReferenceNames names,
            Sampler sampler,
            KeyLookup lookup,
            List<Target> targets,
            List<Known> known) {
        this.schema = schema;
        this.names = names;
        this.sources = new KeySources(schema);
        this.sampler = sampler;
        this.lookup = lookup;
        targets.forEach(target -> this.targets.put(target.key(), target));
        this.known = known.stream().collect(groupingBy(each -> each.reference().tableColumn()));
    }

    /** What holds the values of these keys, but for those that only repeat another through a foreign key. */
    public static Result ofKeys(Database database, Schema schema, List<TableColumn> keys) throws SQLException {
        References references = new References(schema, new Findings(Way.IN_PLACE));
        List<Target> targets = keys.stream()
                .filter(key -> references.parentsOf(key).isEmpty())
                .map(Target::of)
                .toList();
        return of(database, schema, new ReferenceNames(schema), targets, List.of());
    }

    /** Surveys the whole database, inside the caller's transaction. What earlier migrations have recorded is known too. */
    static Result of(Database database, Schema schema, ReferenceNames names, List<Target> targets, List<Known> declared)
            throws SQLException {
        List<Known> known = new ArrayList<>(declared);
        Set<TableColumn> migrated = new HashSet<>();
        for (KeyRecord record : KeyRecord.all(schema)) {
            new References(schema, new Findings(Way.IN_PLACE))
                    .recorded(record, Set.of())
                    .forEach(reference -> known.add(new Known(record.key(), reference)));
            migrated.add(record.key());
            record.legacyColumn(schema).ifPresent(migrated::add);
            record.fields()
                    .find("public_id")
                    .flatMap(name -> schema.column(record.table(), name))
                    .ifPresent(migrated::add);
        }
        Sampler sampler = new Sampler(database, schema);
        Survey survey = new Survey(schema, names, sampler, new KeyLookup(sampler, database), targets, known);
        Map<TableColumn, Column> types = new HashMap<>();
        Set<TableColumn> plain = new HashSet<>();
        for (Known each : known) {
            if (each.reference() instanceof Reference.Polymorphic typed) {
                types.put(typed.tableColumn(), typed.typeColumn());
            } else {
                plain.add(each.reference().tableColumn());
            }
        }
        for (List<TableColumn> columns : names.looseColumns().stream()
                .filter(column -> !targets.isEmpty() && !migrated.contains(column))
                .collect(groupingBy(TableColumn::table, LinkedHashMap::new, toList()))
                .values()) {
            TableSample.Places places = TableSample.of(sampler, database, schema, names, columns, types, plain);
            survey.result.unsearched().addAll(places.unsearched());
            for (TableSample.Sampled sampled : places.sampled()) {
                survey.judge(sampled.place(), sampled.guess(), sampled.values());
            }
        }
        return survey.result;
    }

    private void judge(Place place, Guess guess, @Nullable Values values) throws SQLException {
        List<TableColumn> parents = known.getOrDefault(place.column(), List.of()).stream()
                .filter(each -> each.reference().typeValue().isEmpty()
                        || (place.type().isEmpty() && !place.untyped())
                        || each.reference().typeValue().equals(place.type()))
                .map(Known::key)
                .toList();
        if (!parents.isEmpty() && place.member() == null) {
            declared(place, guess, values, parents);
        } else if (!parents.isEmpty() && "".equals(place.member()) && values != null) {
            // A declaration does not reach into a list.
            named(place, new Guess(parents, Confidence.EXACT), values);
        } else if (values == null || values.isEmpty()) {
            unseen(place, guess, values == null ? -1 : 0);
        } else if (values.size() > 0) {
            Set<Object> explained = named(place, guess, values);
            if (explained.isEmpty() && !names.mirrored(place.column()).isEmpty()) {
                // All that it refers to has been deleted.
                unseen(place, guess, 0);
            } else if (explained.isEmpty() && !namesAnother(place, guess, values)) {
                unnamed(place, values, List.of());
            } else if (guess.confidence() == Confidence.LIKELY
                    && place.typeColumn() == null
                    && Words.isOwner(place.column().name())) {
                unnamed(place, values, guess.keys());
            } else {
                siblings(place, values, guess.keys(), explained);
            }
        }
        if (place.typeColumn() != null && place.member() == null && guess.keys().isEmpty()) {
            result.open().add(place);
        }
    }

    private void declared(Place place, Guess guess, @Nullable Values values, List<TableColumn> parents)
            throws SQLException {
        if (values == null || values.size() == 0) {
            return;
        }
        if (!place.type().isEmpty()
                && guess.confidence() == Confidence.EXACT
                && Collections.disjoint(guess.keys(), parents)) {
            for (TableColumn key : guess.keys()) {
                int keys = keys(key, values).orElse(Set.of()).size();
                if (keys > 0 && parents.stream().anyMatch(targets::containsKey)) {
                    result.mistaken().add(new Holder(place, key, Confidence.EXACT, true, values.size(), keys));
                }
            }
        }
        Set<Object> explained = new HashSet<>();
        for (TableColumn parent : parents) {
            keys(parent, values).ifPresent(explained::addAll);
        }
        siblings(place, values, parents, explained);
    }

    /** Without values only a name can speak. An unreadable polymorphic column may hold any table's keys. */
    private void unseen(Place place, Guess guess, int values) {
        boolean anyTable = place.typeColumn() != null
                && place.type().isEmpty()
                && guess.keys().isEmpty();
        (anyTable
                        ? targets.keySet().stream().limit(MOST_TABLES)
                        : guess.keys().stream().filter(targets::containsKey))
                .filter(key -> place.member() == null
                        && !hasOwnSequence(place, key)
                        && (anyTable || guess.confidence() != Confidence.DOUBTFUL))
                .forEach(key -> result.holders().add(new Holder(place, key, guess.confidence(), !anyTable, values, 0)));
    }

    /** Tries the tables that the names lead to, and returns the values that those account for. */
    private Set<Object> named(Place place, Guess guess, Values values) throws SQLException {
        Set<Object> explained = new HashSet<>();
        for (TableColumn key : guess.keys()) {
            if (countsByItself(place, key, guess.confidence(), values)) {
                continue;
            }
            Optional<Set<Object>> keys = keys(key, values);
            if (keys.filter(Set::isEmpty).isPresent() && guess.confidence() != Confidence.DOUBTFUL) {
                keys = rareKeys(place, key, guess.confidence(), values);
            }
            if (keys.isEmpty()) {
                unseen(place, new Guess(List.of(key), guess.confidence()), -1);
            } else if (!keys.get().isEmpty()
                    && (targets.getOrDefault(key, Target.of(key))
                                    .source()
                                    .column()
                                    .isUuid()
                            || !targets.containsKey(key)
                            || fitsName(
                                    key, guess.confidence(), values, keys.get().size()))) {
                explained.addAll(keys.get());
                report(place, key, guess, true, values, keys.get().size());
                if (targets.containsKey(place.column())
                        && place.member() == null
                        && !targets.containsKey(key)
                        && 2 * keys.get().size() > values.size()) {
                    result.borrowed()
                            .add(new Holder(
                                    place,
                                    key,
                                    guess.confidence(),
                                    true,
                                    values.size(),
                                    keys.get().size()));
                }
            }
        }
        // A few values that another table happens to have do not account for the rest.
        return guess.keys().stream().anyMatch(targets::containsKey) || 2 * explained.size() >= values.size()
                ? explained
                : Set.of();
    }

    /**
     * Searches beyond a sample that has none of a target's keys: a log may be mostly of deleted rows, and a forgotten
     * column mostly of new keys. Empty if the search takes too long.
     */
    private Optional<Set<Object>> rareKeys(Place place, TableColumn key, Confidence confidence, Values values)
            throws SQLException {
        if (values.cutShort) {
            return Optional.empty();
        }
        Target target = targets.get(key);
        Optional<Reference> reference = target == null ? Optional.empty() : place.reference(target.source());
        boolean mayBeDeleted = !numbers(key, values).isEmpty();
        if (target == null
                || reference.isEmpty()
                || !values.partial
                || (mayBeDeleted && !fitsName(key, confidence, values, 0))) {
            return Optional.of(Set.of());
        }
        Optional<List<String>> found = sampler.keysIn(reference.get(), target);
        found.ifPresent(texts -> texts.forEach(values::addFound));
        return found.isEmpty() ? Optional.empty() : keys(key, values);
    }

    /** A name that spells another table is believed although that table's rows are gone, unless it never gave such keys. */
    private boolean namesAnother(Place place, Guess guess, Values values) throws SQLException {
        for (TableColumn key : guess.confidence() == Confidence.EXACT ? guess.keys() : List.<TableColumn>of()) {
            if (!targets.containsKey(key)
                    && (place.typeColumn() != null
                            || (!values.numbers.isEmpty()
                                    && key.column().isInteger()
                                    && (lookup.range(key)
                                                    .filter(range -> range.mostRows() == 0)
                                                    .isPresent()
                                            || 2 * beyond(key, values, 0) <= values.size())))) {
                return true;
            }
        }
        return false;
    }

    /** Rows may have been deleted, but no value can lie beyond the keys that the table has given. */
    private boolean fitsName(TableColumn key, Confidence confidence, Values values, int keys) throws SQLException {
        int all = numbers(key, values).size();
        long beyond = beyond(key, values, 0);
        return switch (confidence) {
            case EXACT -> 10 * beyond < 9L * all;
            case LIKELY -> 2 * beyond <= all || 2 * keys >= all;
            case DOUBTFUL -> 10 * beyond <= all;
        };
    }

    /** Tables that drew on one sequence have no key in common, so the values that one lacks may be another's. */
    private void siblings(Place place, Values values, List<TableColumn> parents, Set<Object> explained)
            throws SQLException {
        for (TableColumn sibling : explained.size() >= values.size()
                ? List.<TableColumn>of()
                : parents.stream()
                        .flatMap(parent -> sources.siblings(parent.table()).stream())
                        .filter(key -> targets.containsKey(key) && !parents.contains(key))
                        .distinct()
                        .toList()) {
            Set<Object> keys = keys(sibling, values).orElse(Set.of());
            if (!keys.isEmpty()
                    && Collections.disjoint(keys, explained)
                    && (sources.isKnown(sibling.table()) || !explained.isEmpty())) {
                report(place, sibling, new Guess(List.of(), Confidence.DOUBTFUL), true, values, keys.size());
            }
        }
    }

    private void unnamed(Place place, Values values, List<TableColumn> tried) throws SQLException {
        int before = result.holders().size();
        for (Target target : targets.values()) {
            TableColumn key = target.key();
            if (result.holders().size() - before < MOST_TABLES
                    && !key.equals(place.column())
                    && !tried.contains(key)
                    && !(names.isOwnKey(place.column())
                            ? hasOwnSequence(place, key)
                            : countsByItself(place, key, Confidence.DOUBTFUL, values))) {
                int keys = speaks(place, target, values);
                if (keys > 0) {
                    report(place, key, new Guess(List.of(), Confidence.DOUBTFUL), false, values, keys);
                }
            }
        }
    }

    /**
     * The number of keys among the values of a place whose name leads to no table, if that is evidence, and otherwise 0.
     * One UUID is. So are numbers that are too large to be keys by chance. Under a name such as {@code target_id}, it is
     * enough that most are keys. Under any other, nearly all must be, and they must reach from the first rows to the last.
     */
    private int speaks(Place place, Target target, Values values) throws SQLException {
        TableColumn key = target.key();
        if (target.source().column().isUuid()) {
            return keys(key, values).orElse(Set.of()).size();
        }
        NavigableSet<Long> numbers = numbers(key, values);
        Optional<KeyLookup.Range> range =
                numbers.isEmpty() || !values.isUniform() ? Optional.empty() : lookup.range(target.source());
        if (range.isEmpty() || range.get().mostRows() == 0) {
            return 0;
        }
        String name = place.member() == null || place.member().isEmpty()
                ? place.column().name()
                : place.member();
        boolean ownKey = names.isOwnKey(place.column())
                || (place.member() == null
                        && place.typeColumn() == null
                        && !values.repeats
                        && names.isUnconstrainedKey(place.column(), key.table()));
        boolean reference = !ownKey && (place.typeColumn() != null || Words.isReference(name));
        double width = (double) range.get().highest() - (double) range.get().lowest();
        boolean spans = !ownKey
                && !Words.isSomethingElse(name)
                && !place.column().table().equals(key.table())
                && numbers.size() >= 8
                && (double) (numbers.first() - range.get().lowest()) <= 0.2 * width
                && (double) (range.get().highest() - numbers.last()) <= 0.1 * width;
        double chance = Math.min(1, range.get().mostRows() / (double) numbers.first());
        if (!reference
                && (beyond(key, values, 0) * 10 > numbers.size()
                        || (!spans && Math.pow(chance, numbers.size()) > 1e-6))) {
            return 0;
        }
        Set<Object> keys = keys(key, values).orElse(Set.of());
        if (!reference) {
            return 10 * keys.size() >= 9 * numbers.size() ? keys.size() : 0;
        }
        Set<Object> covered = new HashSet<>(keys);
        long drawn = 0;
        for (TableColumn sibling : keys.isEmpty() || keys.size() == numbers.size()
                ? List.<TableColumn>of()
                : sources.siblings(key.table())) {
            Set<Object> theirs = keys(sibling, values).orElse(Set.of());
            if (!theirs.isEmpty() && Collections.disjoint(keys, theirs)) {
                covered.addAll(theirs);
                drawn = Math.max(
                        drawn, theirs.stream().mapToLong(Long.class::cast).max().orElseThrow());
            }
        }
        return 2 * covered.size() >= numbers.size() && 10 * beyond(key, values, drawn) <= numbers.size()
                ? keys.size()
                : 0;
    }

    /**
     * A column that counts by a sequence of its own holds nobody's keys. But a reference is often made {@code serial} by
     * mistake, and a copy gets an identity from {@code LIKE}: then the name, or values that the sequence never gave, tell.
     */
    private boolean countsByItself(Place place, TableColumn key, Confidence confidence, Values values)
            throws SQLException {
        String sequence = place.column().column().sequence();
        return sequence != null
                && hasOwnSequence(place, key)
                && (confidence != Confidence.EXACT || names.isOwnKey(place.column()))
                && (values.numbers.isEmpty() || values.numbers.last() <= lookup.lastGiven(sequence));
    }

    private static boolean hasOwnSequence(Place place, TableColumn key) {
        Column column = place.column().column();
        return column.hasDefault()
                && column.sequence() != null
                && !column.sequence().equals(key.column().sequence());
    }

    private void report(Place place, TableColumn key, Guess guess, boolean named, Values values, int keys) {
        Target target = targets.get(key);
        if (target != null) {
            int renewed = target.source().column().isUuid() == key.column().isUuid()
                    ? values.numbers.tailSet(target.below()).size()
                    : key.column().isUuid() ? values.uuids.size() : values.numbers.size();
            List<TableColumn> rivals =
                    guess.keys().stream().filter(other -> !other.equals(key)).toList();
            result.holders()
                    .add(new Holder(place, key, guess.confidence(), named, values.size(), keys, renewed, rivals));
        }
    }

    /** The values that are a table's keys. Those of a table that is no target may be its legacy keys too. */
    private Optional<Set<Object>> keys(TableColumn key, Values values) throws SQLException {
        Target target = targets.get(key);
        Optional<Set<Object>> keys = lookup.among(target == null ? key : target.source(), values, numbers(key, values));
        Optional<TableColumn> legacy = KeyRecord.of(schema, key.table()).flatMap(record -> record.legacyColumn(schema));
        if (target != null || keys.isEmpty() || legacy.isEmpty()) {
            return keys;
        }
        return Optional.of(new HashSet<>(concat(
                keys.get(), lookup.among(legacy.get(), values, values.numbers).orElse(Set.of()))));
    }

    private NavigableSet<Long> numbers(TableColumn key, Values values) {
        Target target = targets.getOrDefault(key, Target.of(key));
        return values.numbers.subSet(target.from(), true, Math.max(target.from(), target.below()), false);
    }

    /** How many of the numbers lie above every key that the table, or a sibling, has given. */
    private long beyond(TableColumn key, Values values, long drawnBySiblings) throws SQLException {
        TableColumn source = targets.getOrDefault(key, Target.of(key)).source();
        long drawn = Math.max(
                drawnBySiblings,
                source.column().isUuid()
                        ? 0
                        : lookup.range(source).map(KeyLookup.Range::drawn).orElse(0L));
        return numbers(key, values).stream().filter(number -> number > drawn).count();
    }
}
