package io.firnid.migrations.internal.run;

import static io.firnid.migrations.internal.sql.Text.join;
import static io.firnid.migrations.internal.sql.Text.template;

import io.firnid.internal.Typed;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.RuleFinding;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.model.NameLookup;
import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.model.WideKeys;
import io.firnid.migrations.internal.rules.LikelyReferences;
import io.firnid.migrations.internal.rules.LikelyReferences.Confidence;
import io.firnid.migrations.internal.rules.LikelyReferences.Guess;
import io.firnid.migrations.internal.schema.TableColumn;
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
    private final Map<TableColumn, KeyChange> changes = new HashMap<>();

    private final Map<TableColumn, Set<String>> declaredTypes = new HashMap<>();

    private ReferenceWarnings(Session session, Migration migration) {
        this.session = session;
        this.migration = migration;
        this.names = new LikelyReferences(migration.schema());
        this.findings = new Findings(migration.way());
        for (KeyChange key : migration.keys()) {
            for (Reference holder : key.holders()) {
                if (holder instanceof Reference.Polymorphic typed) {
                    declaredTypes
                            .computeIfAbsent(holder.tableColumn(), absent -> new HashSet<>())
                            .add(typed.typeValue());
                } else {
                    changes.putIfAbsent(holder.tableColumn(), key);
                }
            }
        }
    }

    static List<RuleFinding> of(Session session, Migration migration) {
        return migration.keys().isEmpty() || !Code.LIKELY_REFERENCE.concerns(migration.way())
                ? List.of()
                : new ReferenceWarnings(session, migration).find();
    }

    private List<RuleFinding> find() {
        NameLookup lookup = new NameLookup(migration.schema(), new Findings(migration.way()));
        Set<TableColumn> dismissed = new HashSet<>();
        migration
                .keys()
                .forEach(key -> key.request()
                        .unrelated()
                        .forEach(name -> lookup.column(name).ifPresent(dismissed::add)));
        for (TableColumn tableColumn : names.looseColumns()) {
            if (dismissed.contains(tableColumn)) {
                continue;
            }
            Guess guess = names.guess(tableColumn);
            Optional<TableColumn> type = names.typeColumn(tableColumn)
                    .flatMap(name -> migration.schema().column(tableColumn.table(), name));
            if (type.isPresent() && (guess.keys().isEmpty() || declaredTypes.containsKey(tableColumn))) {
                polymorphic(tableColumn, type.get());
            } else if (!changes.containsKey(tableColumn) && !declaredTypes.containsKey(tableColumn)) {
                plain(tableColumn, guess);
            }
        }
        return findings.all();
    }

    private void plain(TableColumn tableColumn, Guess guess) {
        List<TableColumn> parents = guess.keys().stream()
                .filter(key -> harms(changes.get(key), tableColumn))
                .filter(key -> guess.confidence() == Confidence.EXACT || !holdsOnlyOtherValues(tableColumn, key))
                .toList();
        if (!parents.isEmpty()) {
            findings.add(
                    Code.LIKELY_REFERENCE,
                    tableColumn,
                    tableColumn + " looks like a reference to "
                            + String.join(
                                    " or ",
                                    parents.stream()
                                            .map(key -> key.table().label())
                                            .toList())
                            + " but has no foreign key, so it is left as it is.",
                    "If it is one, declare it.");
        }
    }

    private void polymorphic(TableColumn tableColumn, TableColumn typeColumn) {
        if (migration.keys().stream().noneMatch(key -> harms(key, tableColumn))) {
            return;
        }
        Optional<List<String>> types = distinct(typeColumn, "value::text", "value::text <> ''");
        Set<String> declared = declaredTypes.getOrDefault(tableColumn, Set.of());
        List<String> migrated = new ArrayList<>();
        List<String> unnamed = new ArrayList<>();
        boolean unknown = types.isEmpty()
                || (types.get().isEmpty() && !tableColumn.column().baseType().equals(WideKeys.TYPE));
        for (String type : types.orElse(List.of())) {
            List<TableColumn> keys = names.ofType(tableColumn, type);
            if (!declared.contains(type)) {
                if (keys.isEmpty()) {
                    unnamed.add(type);
                }
                if (keys.stream().anyMatch(key -> harms(changes.get(key), tableColumn))) {
                    migrated.add(type);
                }
            }
        }
        String message = tableColumn + " may hold the keys of several tables, told apart by " + typeColumn.name();
        String remedy = "If it holds those of a migrated table, declare it as a polymorphic reference.";
        if (changes.containsKey(tableColumn)) {
            if (types.filter(all -> all.size() == 1).isEmpty()
                    && !changes.get(tableColumn).keepsKeys()) {
                findings.add(
                        Code.LIKELY_POLYMORPHIC, tableColumn, message + ", but every row of it is translated.", remedy);
            }
        } else if (!migrated.isEmpty()) {
            findings.add(
                    Code.LIKELY_POLYMORPHIC,
                    tableColumn,
                    message + ". Its rows of type " + join(migrated, Typed::quote)
                            + " name a migrated table, and are left as they are.",
                    remedy);
        } else if (!unnamed.isEmpty() && !declared.isEmpty()) {
            findings.add(
                    Code.LIKELY_POLYMORPHIC,
                    tableColumn,
                    message + ". No table is named like its types "
                            + join(unnamed.stream().limit(10).toList(), Typed::quote)
                            + ", so their rows are left as they are.",
                    remedy);
        } else if ((unknown || !unnamed.isEmpty()) && declared.isEmpty()) {
            findings.add(
                    Code.LIKELY_POLYMORPHIC,
                    tableColumn,
                    message + ", and is left as it is"
                            + (LikelyReferences.isNarrow(tableColumn) ? ", too narrow for their new keys." : "."),
                    remedy);
        }
    }

    /** Whether a column that held this key would be wrong or too narrow afterwards. */
    private boolean harms(@Nullable KeyChange change, TableColumn tableColumn) {
        return change != null
                && (!change.keepsKeys()
                        || (LikelyReferences.isNarrow(tableColumn) && !declaredTypes.containsKey(tableColumn)));
    }

    /** Whether it has values, and none is a key. Zero and negative ones often stand for no row. */
    private boolean holdsOnlyOtherValues(TableColumn tableColumn, TableColumn key) {
        if (tableColumn.column().isArray() || !key.column().isInteger()) {
            return false;
        }
        String number = tableColumn.column().isInteger()
                ? "held.value"
                : "CASE WHEN held.value::text ~ '^[0-9]{1,18}$' THEN held.value::text::bigint END";
        return distinct(
                        tableColumn,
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
    private Optional<List<String>> distinct(TableColumn column, String expression, String condition) {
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
