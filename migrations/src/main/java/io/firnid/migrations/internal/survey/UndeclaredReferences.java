package io.firnid.migrations.internal.survey;

import static io.firnid.migrations.internal.sql.SqlText.concat;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.RuleFinding;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.KeyFormat;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.model.NameLookup;
import io.firnid.migrations.internal.model.OnlineResolver;
import io.firnid.migrations.internal.model.Orphans;
import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.model.UnrelatedColumns;
import io.firnid.migrations.internal.model.WideKeys;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.state.KeyRecord;
import io.firnid.migrations.internal.state.RunState;
import io.firnid.migrations.internal.state.StoredFields;
import io.firnid.migrations.internal.survey.KnownReferences.KnownReference;
import io.firnid.migrations.internal.survey.ReferenceNames.Confidence;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a survey into findings: before a run, and when migrated tables are verified. */
public final class UndeclaredReferences {
    /**
     * What is looked for on behalf of one table.
     *
     * @param newValues whether an undeclared reference would be left with wrong values, and not only too narrow
     * @param keyType the type that a reference needs
     * @param blocks whether a suspected reference stops the run
     */
    private record TableSearch(
            SurveyTarget target,
            TableRequest request,
            UnrelatedColumns disowned,
            boolean newValues,
            String keyType,
            boolean blocks) {}

    private final Schema schema;
    private final ReferenceNames names;
    private final Map<TableColumn, TableSearch> searches = new LinkedHashMap<>();
    private final List<KnownReference> known = new ArrayList<>();

    /** The key columns that an online run has added. Their values may equal another table's keys by chance. */
    private final List<TableColumn> newKeys = new ArrayList<>();

    public UndeclaredReferences(Schema schema) {
        this.schema = schema;
        this.names = new ReferenceNames(schema);
    }

    /** What a run would leave with old keys, or too narrow for the new ones. A widening leaves nothing worse than it was. */
    public static List<RuleFinding> before(Database database, Migration migration, @Nullable RunState state)
            throws SQLException {
        Schema schema = migration.schema();
        UndeclaredReferences survey = new UndeclaredReferences(schema);
        migration.repairs().forEach(survey::addKnown);
        for (KeyChange key : migration.keys()) {
            survey.addKnown(key);
            if (key.format().equals(WideKeys.NARROWED)) {
                continue;
            }
            if (state != null) {
                state.entry(RunState.KEY, key.table().sql())
                        .find("new")
                        .flatMap(name -> schema.column(key.table(), name))
                        .ifPresent(survey.newKeys::add);
            }
            if (migration.way() == Way.ONLINE && !key.key().inPrimaryKey()) {
                // After the switch nothing else shows that the old key is the table's own.
                survey.known.add(new KnownReference(key.key(), NameLookup.plain(key.key())));
            }

            Optional<KeyRecord> reverted = KeyRecord.of(schema, key.table()).filter(record -> migration.reverts());
            StoredFields recorded = reverted.map(KeyRecord::fields)
                    .orElse(
                            state == null
                                    ? StoredFields.NONE
                                    : OnlineResolver.recorded(state.entry(
                                            RunState.KEY, key.table().sql())));
            survey.searches.put(
                    key.key(),
                    new TableSearch(
                            new SurveyTarget(
                                    key.key(),
                                    key.key(),
                                    reverted.filter(KeyRecord::keptKeys)
                                            .map(record -> record.fields().number("floor"))
                                            .orElse(1L),
                                    Long.MAX_VALUE),
                            key.request(),
                            UnrelatedColumns.of(schema, key.request()).plus(recorded),
                            !key.keepsKeys(),
                            key.format().columnType(),
                            !(key.format() instanceof WideKeys)));
        }
        return concat(
                migration.reverts() ? List.<RuleFinding>of() : survey.misdeclared(migration),
                survey.findings(
                        database,
                        migration.reverts() ? "holds keys of" : "looks like a reference to",
                        "If it is one, add"));
    }

    /** An audit column that is declared for one table, while the column that it records refers to another. */
    private List<RuleFinding> misdeclared(Migration migration) {
        List<RuleFinding> findings = new ArrayList<>();
        for (KeyChange key : concat(migration.keys(), migration.repairs())) {
            for (Reference reference : key.references()) {
                List<TableColumn> parents = names.originalTargets(reference.tableColumn());
                if (reference.declared() && !parents.isEmpty() && !parents.contains(key.key())) {
                    Table parent = parents.get(0).table();
                    findings.add(Code.LIKELY_REFERENCE.of(
                            reference.tableColumn(),
                            reference.tableColumn() + " is declared for " + key.table()
                                    + ", but the column that it records has a foreign key to " + parent + ".",
                            "Declare it for " + parent + " instead."));
                }
            }
        }
        return findings;
    }

    /** Adds a migrated table, to find what still holds its legacy keys or is too narrow for its keys. */
    public void addMigrated(KeyRecord record, TableRequest request, List<Reference> references) {
        references.forEach(reference -> known.add(new KnownReference(record.key(), reference)));
        Optional<TableColumn> legacy = record.legacyColumn(schema);
        if (record.keptKeys() || legacy.isPresent()) {
            long floor = record.keptKeys() ? 0 : record.fields().number("floor");
            searches.put(
                    record.key(),
                    new TableSearch(
                            new SurveyTarget(
                                    record.key(), legacy.orElse(record.key()), 1, floor > 0 ? floor : Long.MAX_VALUE),
                            request,
                            UnrelatedColumns.of(schema, request).plus(record.fields()),
                            !record.keptKeys(),
                            KeyFormat.of(record.fields()).columnType(),
                            true));
        }
    }

    /** Adds a widened table, to find what is still too narrow for its keys. */
    public void addWidened(TableColumn key, TableRequest request, List<Reference> references) {
        references.forEach(reference -> known.add(new KnownReference(key, reference)));
        searches.put(
                key,
                new TableSearch(
                        SurveyTarget.of(key),
                        request,
                        UnrelatedColumns.of(schema, request),
                        false,
                        WideKeys.TYPE,
                        true));
    }

    /** Surveys the database for the migrated and widened tables that were added. */
    public List<RuleFinding> after(Database database) throws SQLException {
        return findings(database, "still holds old keys of", "To let it follow, migrate again, and add");
    }

    private void addKnown(KeyChange key) {
        key.references().forEach(reference -> known.add(new KnownReference(key.key(), reference)));
    }

    private List<RuleFinding> findings(Database database, String holds, String declare) throws SQLException {
        Survey.SurveyResult result = Survey.of(
                database,
                schema,
                names,
                searches.values().stream().map(TableSearch::target).toList(),
                known);
        List<RuleFinding> findings = new ArrayList<>();
        for (List<SuspectedReference> candidates : result.byLocation()) {
            List<SuspectedReference> suspects = candidates.stream()
                    .filter(suspect -> !newKeys.contains(suspect.column()) && matters(suspect))
                    .toList();
            if (suspects.isEmpty()) {
                continue;
            }
            SuspectedReference first = suspects.get(0);
            TableSearch search = searchFor(first);
            boolean narrow = !search.newValues() || first.isEmpty();
            boolean orphans = search.newValues()
                    && suspects.stream().mapToInt(SuspectedReference::keyCount).sum()
                            < first.valueCount() - first.newKeyCount()
                    && !search.request().has(Option.KEEP_ORPHANS)
                    && !search.request().has(Option.NULL_ORPHANS)
                    && search.keyType().equals(Orphans.typeOf(search.target().source()));
            findings.add(findingCode(first)
                    .of(
                            first.column(),
                            first.location() + " " + (narrow ? "looks like a reference to" : holds) + " "
                                    + suspects.stream()
                                            .map(suspect ->
                                                    suspect.key().table().label())
                                            .collect(joining(" or "))
                                    + (narrow ? ", and is too narrow for its keys: " : ", and has no foreign key: ")
                                    + suspects.stream()
                                            .map(SuspectedReference::evidence)
                                            .distinct()
                                            .collect(joining("; "))
                                    + ".",
                            new Remedies(schema, search.request().form())
                                    .of(first, suspects.size(), search.target().source(), declare, orphans))
                    .blockingIf(search.blocks() && !first.isEmpty()));
        }
        for (SuspectedReference suspect : result.misdeclared()) {
            boolean harmed = known.stream()
                    .anyMatch(each -> each.reference().tableColumn().equals(suspect.column())
                            && Optional.ofNullable(searches.get(each.key()))
                                    .filter(search -> search.newValues()
                                            && search.target().source().equals(each.key()))
                                    .isPresent());
            if (harmed) {
                findings.add(Code.LIKELY_POLYMORPHIC.of(
                        suspect.column(),
                        suspect.location() + " is declared for another table than the one that its type names: "
                                + suspect.evidence() + ".",
                        "Declare it as a polymorphic reference, with each table's own type."));
            }
        }
        for (SuspectedReference suspect : result.sharedKeys()) {
            TableSearch search = requireNonNull(searches.get(suspect.column()));
            if (search.newValues()
                    && search.target().source().equals(suspect.column())
                    && !search.disowned().covers(suspect.column(), "")) {
                findings.add(Code.LIKELY_REFERENCE.of(
                        suspect.column(),
                        suspect.column() + " would get keys of its own, but looks like a reference to "
                                + suspect.key().table() + ": " + suspect.evidence() + ".",
                        new Remedies(schema, search.request().form()).ofSharedKey(suspect)));
            }
        }
        for (ValueLocation location : result.unsearched()) {
            if (searches.values().stream()
                    .anyMatch(search -> search.newValues() && !search.disowned().covers(location.column(), ""))) {
                String type = requireNonNull(location.typeColumn()).name();
                findings.add(Code.NOT_CHECKED
                        .of(
                                location.column(),
                                "The search of " + location.column().table() + " for rare values of " + type
                                        + " was cut short.",
                                "List them yourself, and declare " + location.column()
                                        + " for each that means a table of this run.")
                        .blockingIf(false));
            }
        }
        return findings;
    }

    /** Where only the values are evidence, {@code not-referenced-by} for one table rules the column out for all. */
    private boolean matters(SuspectedReference suspect) {
        TableSearch search = searchFor(suspect);
        Column column = suspect.column().column();
        if ((suspect.named() ? Stream.of(search) : searches.values().stream())
                .anyMatch(each -> each.disowned()
                        .covers(suspect.column(), suspect.location().type()))) {
            return false;
        }
        if (search.newValues() && !suspect.isEmpty()) {
            // An old uuid key lives on as the public ID, and may be held as that.
            boolean publicId = KeyRecord.of(schema, suspect.key().table())
                    .filter(record -> record.fields()
                                    .text("legacy")
                                    .equals(record.fields().text("public_id"))
                            && !search.target().source().equals(suspect.key()))
                    .isPresent();
            return (!publicId || suspect.confidence() != Confidence.DOUBTFUL)
                    && (search.target().source().equals(suspect.key()) || !namesLegacy(suspect));
        }
        return (suspect.named() || suspect.isEmpty())
                && (column.isText()
                        || Column.INTEGER_TYPES.containsKey(column.elementType())
                        || column.elementType().equals("uuid"))
                && !column.holds(search.keyType());
    }

    private static boolean namesLegacy(SuspectedReference suspect) {
        return suspect.column().name().toLowerCase(Locale.ROOT).contains("legacy");
    }

    private TableSearch searchFor(SuspectedReference suspect) {
        return requireNonNull(searches.get(suspect.key()));
    }

    private static Code findingCode(SuspectedReference suspect) {
        return suspect.location().typeColumn() == null || suspect.location().member() != null
                ? Code.LIKELY_REFERENCE
                : Code.LIKELY_POLYMORPHIC;
    }
}
