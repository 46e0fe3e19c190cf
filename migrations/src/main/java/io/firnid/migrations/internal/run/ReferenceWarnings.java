package io.firnid.migrations.internal.run;

import static io.firnid.migrations.internal.sql.Text.join;
import static io.firnid.migrations.internal.sql.Text.template;

import io.firnid.internal.Typed;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.Found;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.Lookup;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.model.WideKeys;
import io.firnid.migrations.internal.rules.LikelyReferences;
import io.firnid.migrations.internal.rules.LikelyReferences.Confidence;
import io.firnid.migrations.internal.rules.LikelyReferences.Guess;
import io.firnid.migrations.internal.schema.Place;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Warns of columns that may hold a migrated key and are not declared. Names raise the suspicion, and the rows can clear
 * it. A column whose rows cannot all be read stays suspect.
 */
final class ReferenceWarnings {
    /** The most rows of one table that are read for the sake of a warning. */
    private static final int MOST_ROWS = 1_000_000;

    private static final int MOST_TYPES = 200;

    private final Session session;
    private final Migration migration;
    private final LikelyReferences names;
    private final Findings findings;

    /** The change that each key or reference is part of. */
    private final Map<Place, KeyChange> changes = new HashMap<>();

    private final Map<Place, Set<String>> declaredTypes = new HashMap<>();

    private ReferenceWarnings(Session session, Migration migration) {
        this.session = session;
        this.migration = migration;
        this.names = new LikelyReferences(migration.schema());
        this.findings = new Findings(migration.way());
        for (KeyChange key : migration.keys()) {
            for (Reference holder : key.holders()) {
                if (holder instanceof Reference.Polymorphic typed) {
                    declaredTypes
                            .computeIfAbsent(holder.place(), absent -> new HashSet<>())
                            .add(typed.typeValue());
                } else {
                    changes.putIfAbsent(holder.place(), key);
                }
            }
        }
    }

    static List<Found> of(Session session, Migration migration) {
        return migration.keys().isEmpty() || !Code.LIKELY_REFERENCE.concerns(migration.way())
                ? List.of()
                : new ReferenceWarnings(session, migration).find();
    }

    private List<Found> find() {
        Lookup lookup = new Lookup(migration.schema(), new Findings(migration.way()));
        Set<Place> dismissed = new HashSet<>();
        migration
                .keys()
                .forEach(key -> key.request()
                        .unrelated()
                        .forEach(name -> lookup.column(name).ifPresent(dismissed::add)));
        for (Place place : names.looseColumns()) {
            if (dismissed.contains(place)) {
                continue;
            }
            Guess guess = names.guess(place);
            Optional<Place> type =
                    names.typeColumn(place).flatMap(name -> migration.schema().column(place.table(), name));
            if (type.isPresent() && (guess.keys().isEmpty() || declaredTypes.containsKey(place))) {
                polymorphic(place, type.get());
            } else if (!changes.containsKey(place) && !declaredTypes.containsKey(place)) {
                plain(place, guess);
            }
        }
        return findings.all();
    }

    private void plain(Place place, Guess guess) {
        List<Place> parents = guess.keys().stream()
                .filter(key -> harms(changes.get(key), place))
                .filter(key -> guess.confidence() == Confidence.EXACT || !holdsOnlyOtherValues(place, key))
                .toList();
        if (!parents.isEmpty()) {
            findings.add(
                    Code.LIKELY_REFERENCE,
                    place,
                    place + " looks like a reference to "
                            + String.join(
                                    " or ",
                                    parents.stream()
                                            .map(key -> key.table().label())
                                            .toList())
                            + " but has no foreign key, so it is left as it is.",
                    "If it is one, declare it.");
        }
    }

    private void polymorphic(Place place, Place typeColumn) {
        if (migration.keys().stream().noneMatch(key -> harms(key, place))) {
            return;
        }
        Optional<List<String>> types = distinct(typeColumn, "value::text", "value::text <> ''");
        Set<String> declared = declaredTypes.getOrDefault(place, Set.of());
        List<String> migrated = new ArrayList<>();
        boolean unknown = types.isEmpty()
                || (types.get().isEmpty() && !place.column().baseType().equals(WideKeys.TYPE));
        for (String type : types.orElse(List.of())) {
            List<Place> keys = names.ofType(place, type);
            if (!declared.contains(type)) {
                unknown |= keys.isEmpty();
                if (keys.stream().anyMatch(key -> harms(changes.get(key), place))) {
                    migrated.add(type);
                }
            }
        }
        String message = place + " may hold the keys of several tables, told apart by " + typeColumn.name();
        String remedy = "If it holds those of a migrated table, declare it as a polymorphic reference.";
        if (changes.containsKey(place)) {
            if (types.filter(all -> all.size() == 1).isEmpty()
                    && !changes.get(place).keepsKeys()) {
                findings.add(Code.LIKELY_POLYMORPHIC, place, message + ", but every row of it is translated.", remedy);
            }
        } else if (!migrated.isEmpty()) {
            findings.add(
                    Code.LIKELY_POLYMORPHIC,
                    place,
                    message + ". Its rows of type " + join(migrated, Typed::quote)
                            + " name a migrated table, and are left as they are.",
                    remedy);
        } else if (unknown && declared.isEmpty()) {
            findings.add(
                    Code.LIKELY_POLYMORPHIC,
                    place,
                    message + ", and is left as it is"
                            + (LikelyReferences.isNarrow(place) ? ", too narrow for their new keys." : "."),
                    remedy);
        }
    }

    /** Whether a column that held this key would be wrong or too narrow afterwards. */
    private boolean harms(@Nullable KeyChange change, Place place) {
        return change != null
                && (!change.keepsKeys() || (LikelyReferences.isNarrow(place) && !declaredTypes.containsKey(place)));
    }

    /** Whether it has values, and none is a key. Zero and negative ones often stand for no row. */
    private boolean holdsOnlyOtherValues(Place place, Place key) {
        if (place.column().isArray() || !key.column().isInteger()) {
            return false;
        }
        String number = place.column().isInteger()
                ? "held.value"
                : "CASE WHEN held.value::text ~ '^[0-9]{1,18}$' THEN held.value::text::bigint END";
        return distinct(
                        place,
                        template(
                                "(EXISTS (SELECT FROM <parent> p WHERE p.<key> = <number>))::text",
                                key.table().sql(),
                                key.sql(),
                                number),
                        "value::text !~ '^(0|-[0-9]+|)$'")
                .filter(List.of("false")::equals)
                .isPresent();
    }

    /** The different results of an expression over a column's {@code value}; empty if there are too many rows or results. */
    private Optional<List<String>> distinct(Place column, String expression, String condition) {
        try {
            return session.reading(() -> {
                session.database.set("lock_timeout", "1s");
                String table = column.table().sql();
                if (session.database.holds(
                        template("SELECT EXISTS (SELECT FROM <table> OFFSET <most>)", table, MOST_ROWS))) {
                    return Optional.<List<String>>empty();
                }
                return Optional.of(session.database.texts(template(
                                "SELECT DISTINCT <expression> FROM (SELECT DISTINCT <column> FROM <table>) held(value) WHERE <condition> ORDER BY 1 LIMIT <most>",
                                expression,
                                column.sql(),
                                table,
                                condition,
                                MOST_TYPES + 1)))
                        .filter(results -> results.size() <= MOST_TYPES);
            });
        } catch (SQLException unreadable) {
            return Optional.empty();
        }
    }
}
