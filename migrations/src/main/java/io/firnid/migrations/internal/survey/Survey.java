package io.firnid.migrations.internal.survey;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.KeySources;
import io.firnid.migrations.internal.model.ReferenceResolver;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.state.KeyRecord;
import io.firnid.migrations.internal.survey.KnownReferences.KnownReference;
import io.firnid.migrations.internal.survey.ReferenceNames.Confidence;
import io.firnid.migrations.internal.survey.ReferenceNames.NameGuess;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the locations that hold some tables' keys. The less a location's name says, the more its values must prove. */
public final class Survey {
    /** A location that this many tables fit is reported without trying the rest. */
    private static final int MAX_TABLES = 5;

    /**
     * What was found.
     *
     * @param misdeclared the locations that are declared for one table, although their type names another
     * @param sharedKeys the targets' keys that themselves hold the keys of a table that is no target
     * @param unresolved the polymorphic locations for which no table was found
     * @param unsearched the polymorphic columns whose search for rare types was cut short
     */
    public record SurveyResult(
            List<SuspectedReference> suspects,
            List<SuspectedReference> misdeclared,
            List<SuspectedReference> sharedKeys,
            List<ValueLocation> unresolved,
            List<ValueLocation> unsearched) {
        /** The suspects of each location. There are several where several tables fit it. */
        public Collection<List<SuspectedReference>> byLocation() {
            return suspects.stream()
                    .collect(groupingBy(SuspectedReference::location, LinkedHashMap::new, toList()))
                    .values();
        }
    }

    private final ReferenceNames names;
    private final KeySources sources;
    private final Map<TableColumn, SurveyTarget> targets = new LinkedHashMap<>();
    private final KnownReferences known;
    private final KeyEvidence evidence;
    private final SurveyResult result = new SurveyResult(
            new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());

    private Survey(
            Schema schema,
            ReferenceNames names,
            Sampler sampler,
            KeyLookup lookup,
            List<SurveyTarget> targets,
            KnownReferences known) {
        this.names = names;
        this.sources = new KeySources(schema);
        targets.forEach(target -> this.targets.put(target.key(), target));
        this.known = known;
        this.evidence = new KeyEvidence(schema, names, sources, sampler, lookup, this.targets);
    }

    /** Finds what holds the values of these keys. A key that only repeats another through a foreign key is skipped. */
    public static SurveyResult ofKeys(Database database, Schema schema, List<TableColumn> keys) throws SQLException {
        ReferenceResolver references = new ReferenceResolver(schema, new Findings(Way.IN_PLACE));
        List<SurveyTarget> targets = keys.stream()
                .filter(key -> references.parentsOf(key).isEmpty())
                .map(SurveyTarget::of)
                .toList();
        return of(database, schema, new ReferenceNames(schema), targets, List.of());
    }

    /** Surveys the whole database, inside the caller's transaction. */
    static SurveyResult of(
            Database database,
            Schema schema,
            ReferenceNames names,
            List<SurveyTarget> targets,
            List<KnownReference> declared)
            throws SQLException {
        Sampler sampler = new Sampler(database, schema);
        KnownReferences known = new KnownReferences(schema, declared);
        Survey survey = new Survey(schema, names, sampler, new KeyLookup(sampler, database), targets, known);
        Set<TableColumn> migrated = migratedColumns(schema);
        for (List<TableColumn> columns : UserTables.candidateColumns(schema).stream()
                .filter(column -> !targets.isEmpty() && !migrated.contains(column))
                .collect(groupingBy(TableColumn::table, LinkedHashMap::new, toList()))
                .values()) {
            TableSample.SampledLocations locations = TableSample.of(sampler, schema, names, known, columns);
            survey.result.unsearched().addAll(locations.unsearched());
            for (TableSample.SampledLocation sampled : locations.sampled()) {
                survey.judge(sampled.location(), sampled.guess(), sampled.values());
            }
        }
        return survey.result;
    }

    /** The keys, legacy keys and public IDs of migrated tables. */
    private static Set<TableColumn> migratedColumns(Schema schema) {
        Set<TableColumn> migrated = new HashSet<>();
        for (KeyRecord record : KeyRecord.all(schema)) {
            migrated.add(record.key());
            record.legacyColumn(schema).ifPresent(migrated::add);
            record.fields()
                    .find("public_id")
                    .flatMap(name -> schema.column(record.table(), name))
                    .ifPresent(migrated::add);
        }
        return migrated;
    }

    private void judge(ValueLocation location, NameGuess guess, @Nullable SampledValues values) throws SQLException {
        List<TableColumn> parents = known.parents(location);
        if (!parents.isEmpty() && location.member() == null) {
            judgeDeclared(location, guess, values, parents);
        } else if (!parents.isEmpty() && "".equals(location.member()) && values != null) {
            // A declaration does not cover the keys inside a list.
            judgeNamedTables(location, new NameGuess(parents, Confidence.EXACT), values);
        } else if (values == null || values.isEmpty()) {
            judgeByNameAlone(location, guess, values == null ? -1 : 0);
        } else if (values.size() > 0) {
            Set<Object> explained = judgeNamedTables(location, guess, values);
            if (explained.isEmpty() && !names.originalTargets(location.column()).isEmpty()) {
                // All that it refers to has been deleted.
                judgeByNameAlone(location, guess, 0);
            } else if (explained.isEmpty() && !evidence.namesOtherTable(location, guess, values)) {
                judgeByValuesAlone(location, values, List.of());
            } else if (guess.confidence() == Confidence.LIKELY
                    && location.typeColumn() == null
                    && NameWords.isOwner(location.column().name())) {
                judgeByValuesAlone(location, values, guess.keys());
            } else {
                judgeSiblings(location, values, guess.keys(), explained);
            }
        }
        if (location.typeColumn() != null
                && location.member() == null
                && guess.keys().isEmpty()) {
            result.unresolved().add(location);
        }
    }

    private void judgeDeclared(
            ValueLocation location, NameGuess guess, @Nullable SampledValues values, List<TableColumn> parents)
            throws SQLException {
        if (values == null || values.size() == 0) {
            return;
        }
        if (!location.type().isEmpty()
                && guess.confidence() == Confidence.EXACT
                && Collections.disjoint(guess.keys(), parents)) {
            for (TableColumn key : guess.keys()) {
                int keys = evidence.keysAmong(key, values).orElse(Set.of()).size();
                if (keys > 0 && parents.stream().anyMatch(targets::containsKey)) {
                    result.misdeclared()
                            .add(new SuspectedReference(location, key, Confidence.EXACT, true, values.size(), keys));
                }
            }
        }
        Set<Object> explained = new HashSet<>();
        for (TableColumn parent : parents) {
            evidence.keysAmong(parent, values).ifPresent(explained::addAll);
        }
        judgeSiblings(location, values, parents, explained);
    }

    /** Without values, only the name is evidence. An unreadable polymorphic column may hold any table's keys. */
    private void judgeByNameAlone(ValueLocation location, NameGuess guess, int values) {
        boolean anyTable = location.typeColumn() != null
                && location.type().isEmpty()
                && guess.keys().isEmpty();
        (anyTable
                        ? targets.keySet().stream().limit(MAX_TABLES)
                        : guess.keys().stream().filter(targets::containsKey))
                .filter(key -> location.member() == null
                        && !KeyEvidence.hasOwnSequence(location, key)
                        && (anyTable || guess.confidence() != Confidence.DOUBTFUL))
                .forEach(key -> result.suspects()
                        .add(new SuspectedReference(location, key, guess.confidence(), !anyTable, values, 0)));
    }

    /** Tries the tables that the names lead to, and returns the values that those account for. */
    private Set<Object> judgeNamedTables(ValueLocation location, NameGuess guess, SampledValues values)
            throws SQLException {
        Set<Object> explained = new HashSet<>();
        for (TableColumn key : guess.keys()) {
            if (evidence.isOwnCounter(location, key, guess.confidence(), values)) {
                continue;
            }
            Optional<Set<Object>> keys = evidence.keysAmong(key, values);
            if (keys.filter(Set::isEmpty).isPresent() && guess.confidence() != Confidence.DOUBTFUL) {
                keys = evidence.searchForKeys(location, key, guess.confidence(), values);
            }
            if (keys.isEmpty()) {
                judgeByNameAlone(location, new NameGuess(List.of(key), guess.confidence()), -1);
            } else if (!keys.get().isEmpty()
                    && (targets.getOrDefault(key, SurveyTarget.of(key))
                                    .source()
                                    .column()
                                    .isUuid()
                            || !targets.containsKey(key)
                            || evidence.fitsName(
                                    key, guess.confidence(), values, keys.get().size()))) {
                explained.addAll(keys.get());
                report(location, key, guess, true, values, keys.get().size());
                if (targets.containsKey(location.column())
                        && location.member() == null
                        && !targets.containsKey(key)
                        && 2 * keys.get().size() > values.size()) {
                    result.sharedKeys()
                            .add(new SuspectedReference(
                                    location,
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

    /** Tables that drew on one sequence have no key in common, so the values that one lacks may be another's. */
    private void judgeSiblings(
            ValueLocation location, SampledValues values, List<TableColumn> parents, Set<Object> explained)
            throws SQLException {
        for (TableColumn sibling : explained.size() >= values.size()
                ? List.<TableColumn>of()
                : parents.stream()
                        .flatMap(parent -> sources.siblings(parent.table()).stream())
                        .filter(key -> targets.containsKey(key) && !parents.contains(key))
                        .distinct()
                        .toList()) {
            Set<Object> keys = evidence.keysAmong(sibling, values).orElse(Set.of());
            if (!keys.isEmpty()
                    && Collections.disjoint(keys, explained)
                    && (sources.isKnown(sibling.table()) || !explained.isEmpty())) {
                report(location, sibling, new NameGuess(List.of(), Confidence.DOUBTFUL), true, values, keys.size());
            }
        }
    }

    private void judgeByValuesAlone(ValueLocation location, SampledValues values, List<TableColumn> tried)
            throws SQLException {
        int before = result.suspects().size();
        for (SurveyTarget target : targets.values()) {
            TableColumn key = target.key();
            if (result.suspects().size() - before < MAX_TABLES
                    && !key.equals(location.column())
                    && !tried.contains(key)
                    && !(names.isOwnKey(location.column())
                            ? KeyEvidence.hasOwnSequence(location, key)
                            : evidence.isOwnCounter(location, key, Confidence.DOUBTFUL, values))) {
                int keys = evidence.keysByValuesAlone(location, target, values);
                if (keys > 0) {
                    report(location, key, new NameGuess(List.of(), Confidence.DOUBTFUL), false, values, keys);
                }
            }
        }
    }

    private void report(
            ValueLocation location, TableColumn key, NameGuess guess, boolean named, SampledValues values, int keys) {
        SurveyTarget target = targets.get(key);
        if (target != null) {
            int newKeyCount = target.source().column().isUuid() == key.column().isUuid()
                    ? values.numbers.tailSet(target.below()).size()
                    : key.column().isUuid() ? values.uuids.size() : values.numbers.size();
            List<TableColumn> otherKeys =
                    guess.keys().stream().filter(other -> !other.equals(key)).toList();
            result.suspects()
                    .add(new SuspectedReference(
                            location, key, guess.confidence(), named, values.size(), keys, newKeyCount, otherKeys));
        }
    }
}
