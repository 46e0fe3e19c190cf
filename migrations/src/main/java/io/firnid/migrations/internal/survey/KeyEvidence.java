package io.firnid.migrations.internal.survey;

import static io.firnid.migrations.internal.sql.SqlText.concat;

import io.firnid.migrations.internal.model.KeySources;
import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.state.KeyRecord;
import io.firnid.migrations.internal.survey.ReferenceNames.Confidence;
import io.firnid.migrations.internal.survey.ReferenceNames.NameGuess;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;

/** Weighs whether sampled values are a table's keys. Small numbers are keys of every table, so finding them proves little. */
final class KeyEvidence {
    private final Schema schema;
    private final ReferenceNames names;
    private final KeySources sources;
    private final Sampler sampler;
    private final KeyLookup lookup;
    private final Map<TableColumn, SurveyTarget> targets;

    KeyEvidence(
            Schema schema,
            ReferenceNames names,
            KeySources sources,
            Sampler sampler,
            KeyLookup lookup,
            Map<TableColumn, SurveyTarget> targets) {
        this.schema = schema;
        this.names = names;
        this.sources = sources;
        this.sampler = sampler;
        this.lookup = lookup;
        this.targets = targets;
    }

    /** The values that are a table's keys. Those of a table that is no target may be its legacy keys too. */
    Optional<Set<Object>> keysAmong(TableColumn key, SampledValues values) throws SQLException {
        SurveyTarget target = targets.get(key);
        Optional<Set<Object>> keys =
                lookup.existing(target == null ? key : target.source(), values, numbersInRange(key, values));
        Optional<TableColumn> legacy = KeyRecord.of(schema, key.table()).flatMap(record -> record.legacyColumn(schema));
        if (target != null || keys.isEmpty() || legacy.isEmpty()) {
            return keys;
        }
        return Optional.of(new HashSet<>(concat(
                keys.get(),
                lookup.existing(legacy.get(), values, values.numbers).orElse(Set.of()))));
    }

    /**
     * Searches beyond a sample that has none of a target's keys: a log may be mostly of deleted rows, and a forgotten
     * column mostly of new keys. Empty if the search takes too long.
     */
    Optional<Set<Object>> searchForKeys(
            ValueLocation location, TableColumn key, Confidence confidence, SampledValues values) throws SQLException {
        if (values.cutShort) {
            return Optional.empty();
        }
        SurveyTarget target = targets.get(key);
        Optional<Reference> reference = target == null ? Optional.empty() : location.reference(target.source());
        boolean mayBeDeleted = !numbersInRange(key, values).isEmpty();
        if (target == null
                || reference.isEmpty()
                || !values.partial
                || (mayBeDeleted && !fitsName(key, confidence, values, 0))) {
            return Optional.of(Set.of());
        }
        Optional<List<String>> found = sampler.keysIn(reference.get(), target);
        found.ifPresent(texts -> texts.forEach(values::addFound));
        return found.isEmpty() ? Optional.empty() : keysAmong(key, values);
    }

    /**
     * Whether the name is exactly that of a table which is no target. That is believed even if the rows of that table are
     * gone, unless it never issued such keys.
     */
    boolean namesOtherTable(ValueLocation location, NameGuess guess, SampledValues values) throws SQLException {
        for (TableColumn key : guess.confidence() == Confidence.EXACT ? guess.keys() : List.<TableColumn>of()) {
            if (!targets.containsKey(key)
                    && (location.typeColumn() != null
                            || (!values.numbers.isEmpty()
                                    && key.column().isInteger()
                                    && (lookup.range(key)
                                                    .filter(range -> range.maxRows() == 0)
                                                    .isPresent()
                                            || 2 * countAboveHighestKey(key, values, 0) <= values.size())))) {
                return true;
            }
        }
        return false;
    }

    /**
     * Whether the values suit the table that the name suggests. Rows may have been deleted, but few values may lie above
     * the keys that the table has issued: the weaker the name, the fewer.
     */
    boolean fitsName(TableColumn key, Confidence confidence, SampledValues values, int keys) throws SQLException {
        int all = numbersInRange(key, values).size();
        long beyond = countAboveHighestKey(key, values, 0);
        return switch (confidence) {
            case EXACT -> 10 * beyond < 9L * all;
            case LIKELY -> 2 * beyond <= all || 2 * keys >= all;
            case DOUBTFUL -> 10 * beyond <= all;
        };
    }

    /**
     * How many of the values are keys, for a location whose name suggests no table; 0 if the match could be chance.
     *
     * <p>One matching UUID is enough, and so are numbers that are too large to be keys by chance. Under a name such as
     * {@code target_id}, most values must be keys. Under any other name nearly all must be, and they must reach from the
     * table's first rows to its last.
     */
    int keysByValuesAlone(ValueLocation location, SurveyTarget target, SampledValues values) throws SQLException {
        TableColumn key = target.key();
        if (target.source().column().isUuid()) {
            return keysAmong(key, values).orElse(Set.of()).size();
        }
        NavigableSet<Long> numbers = numbersInRange(key, values);
        Optional<KeyLookup.KeyRange> range =
                numbers.isEmpty() || !values.isUniform() ? Optional.empty() : lookup.range(target.source());
        if (range.isEmpty() || range.get().maxRows() == 0) {
            return 0;
        }
        String name = location.member() == null || location.member().isEmpty()
                ? location.column().name()
                : location.member();
        boolean ownKey = names.isOwnKey(location.column())
                || (location.member() == null
                        && location.typeColumn() == null
                        && !values.repeats
                        && names.isUnconstrainedKey(location.column(), key.table()));
        boolean namedAsReference = !ownKey && (location.typeColumn() != null || NameWords.isReference(name));
        double width = (double) range.get().highest() - (double) range.get().lowest();
        boolean spansKeyRange = !ownKey
                && !NameWords.isSomethingElse(name)
                && !location.column().table().equals(key.table())
                && numbers.size() >= 8
                && (double) (numbers.first() - range.get().lowest()) <= 0.2 * width
                && (double) (range.get().highest() - numbers.last()) <= 0.1 * width;
        double chance = Math.min(1, range.get().maxRows() / (double) numbers.first());
        if (!namedAsReference
                && (countAboveHighestKey(key, values, 0) * 10 > numbers.size()
                        || (!spansKeyRange && Math.pow(chance, numbers.size()) > 1e-6))) {
            return 0;
        }
        Set<Object> keys = keysAmong(key, values).orElse(Set.of());
        if (!namedAsReference) {
            return 10 * keys.size() >= 9 * numbers.size() ? keys.size() : 0;
        }
        Set<Object> covered = new HashSet<>(keys);
        long highestIssued = 0;
        for (TableColumn sibling : keys.isEmpty() || keys.size() == numbers.size()
                ? List.<TableColumn>of()
                : sources.siblings(key.table())) {
            Set<Object> siblingKeys = keysAmong(sibling, values).orElse(Set.of());
            if (!siblingKeys.isEmpty() && Collections.disjoint(keys, siblingKeys)) {
                covered.addAll(siblingKeys);
                highestIssued = Math.max(
                        highestIssued,
                        siblingKeys.stream().mapToLong(Long.class::cast).max().orElseThrow());
            }
        }
        return 2 * covered.size() >= numbers.size()
                        && 10 * countAboveHighestKey(key, values, highestIssued) <= numbers.size()
                ? keys.size()
                : 0;
    }

    /**
     * Whether the column only counts by its own sequence, and so holds no keys. A reference is often made {@code serial} by
     * mistake, and a copy gets an identity from {@code LIKE}. An exact name, or values that the sequence never issued, show that.
     */
    boolean isOwnCounter(ValueLocation location, TableColumn key, Confidence confidence, SampledValues values)
            throws SQLException {
        String sequence = location.column().column().sequence();
        return sequence != null
                && hasOwnSequence(location, key)
                && (confidence != Confidence.EXACT || names.isOwnKey(location.column()))
                && (values.numbers.isEmpty() || values.numbers.last() <= lookup.lastValue(sequence));
    }

    static boolean hasOwnSequence(ValueLocation location, TableColumn key) {
        Column column = location.column().column();
        return column.hasDefault()
                && column.sequence() != null
                && !column.sequence().equals(key.column().sequence());
    }

    private NavigableSet<Long> numbersInRange(TableColumn key, SampledValues values) {
        SurveyTarget target = targets.getOrDefault(key, SurveyTarget.of(key));
        return values.numbers.subSet(target.from(), true, Math.max(target.from(), target.below()), false);
    }

    /** How many of the numbers lie above every key that the table, or a sibling, has given. */
    private long countAboveHighestKey(TableColumn key, SampledValues values, long highestOfSiblings)
            throws SQLException {
        TableColumn source = targets.getOrDefault(key, SurveyTarget.of(key)).source();
        long highestIssued = Math.max(
                highestOfSiblings,
                source.column().isUuid()
                        ? 0
                        : lookup.range(source)
                                .map(KeyLookup.KeyRange::highestIssued)
                                .orElse(0L));
        return numbersInRange(key, values).stream()
                .filter(number -> number > highestIssued)
                .count();
    }
}
