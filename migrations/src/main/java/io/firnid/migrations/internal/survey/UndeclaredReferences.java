package io.firnid.migrations.internal.survey;

import static io.firnid.migrations.internal.sql.Text.concat;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.RuleFinding;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.Disowned;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.KeyFormat;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.model.NameLookup;
import io.firnid.migrations.internal.model.OnlineResolver;
import io.firnid.migrations.internal.model.Orphans;
import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.model.WideKeys;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.state.Fields;
import io.firnid.migrations.internal.state.KeyRecord;
import io.firnid.migrations.internal.state.RunState;
import io.firnid.migrations.internal.survey.Holder.Place;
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
     * What is asked of one table.
     *
     * @param newValues whether a holder would be left with wrong values, and not only too narrow
     * @param keyType the type that a holder needs
     * @param blocks whether a holder is reason to stop
     */
    private record Asked(
            Survey.Target target,
            TableRequest request,
            Disowned disowned,
            boolean newValues,
            String keyType,
            boolean blocks) {}

    private final Schema schema;
    private final ReferenceNames names;
    private final Map<TableColumn, Asked> asked = new LinkedHashMap<>();
    private final List<Survey.Known> known = new ArrayList<>();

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
        migration.repairs().forEach(survey::know);
        for (KeyChange key : migration.keys()) {
            survey.know(key);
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
                survey.known.add(new Survey.Known(key.key(), NameLookup.plain(key.key())));
            }

            Optional<KeyRecord> reverted = KeyRecord.of(schema, key.table()).filter(record -> migration.reverts());
            Fields recorded = reverted.map(KeyRecord::fields)
                    .orElse(
                            state == null
                                    ? Fields.NONE
                                    : OnlineResolver.recorded(state.entry(
                                            RunState.KEY, key.table().sql())));
            survey.asked.put(
                    key.key(),
                    new Asked(
                            new Survey.Target(
                                    key.key(),
                                    key.key(),
                                    reverted.filter(KeyRecord::keptKeys)
                                            .map(record -> record.fields().number("floor"))
                                            .orElse(1L),
                                    Long.MAX_VALUE),
                            key.request(),
                            Disowned.of(schema, key.request()).plus(recorded),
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
                List<TableColumn> parents = names.mirrored(reference.tableColumn());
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

    /** Asks of a migrated table what still holds its legacy keys, or is too narrow for its keys. */
    public void migrated(KeyRecord record, TableRequest request, List<Reference> references) {
        references.forEach(reference -> known.add(new Survey.Known(record.key(), reference)));
        Optional<TableColumn> legacy = record.legacyColumn(schema);
        if (record.keptKeys() || legacy.isPresent()) {
            long floor = record.keptKeys() ? 0 : record.fields().number("floor");
            asked.put(
                    record.key(),
                    new Asked(
                            new Survey.Target(
                                    record.key(), legacy.orElse(record.key()), 1, floor > 0 ? floor : Long.MAX_VALUE),
                            request,
                            Disowned.of(schema, request).plus(record.fields()),
                            !record.keptKeys(),
                            KeyFormat.of(record.fields()).columnType(),
                            true));
        }
    }

    /** Asks of a widened table what is still too narrow. */
    public void widened(TableColumn key, TableRequest request, List<Reference> references) {
        references.forEach(reference -> known.add(new Survey.Known(key, reference)));
        asked.put(
                key,
                new Asked(Survey.Target.of(key), request, Disowned.of(schema, request), false, WideKeys.TYPE, true));
    }

    /** What was asked of migrated and widened tables. */
    public List<RuleFinding> after(Database database) throws SQLException {
        return findings(database, "still holds old keys of", "To let it follow, migrate again, and add");
    }

    private void know(KeyChange key) {
        key.references().forEach(reference -> known.add(new Survey.Known(key.key(), reference)));
    }

    private List<RuleFinding> findings(Database database, String holds, String declare) throws SQLException {
        Survey.Result result = Survey.of(
                database,
                schema,
                names,
                asked.values().stream().map(Asked::target).toList(),
                known);
        List<RuleFinding> findings = new ArrayList<>();
        for (List<Holder> rivals : result.byPlace()) {
            List<Holder> holders = rivals.stream()
                    .filter(holder -> !newKeys.contains(holder.column()) && matters(holder))
                    .toList();
            if (holders.isEmpty()) {
                continue;
            }
            Holder first = holders.get(0);
            Asked its = asked(first);
            boolean narrow = !its.newValues() || first.isEmpty();
            boolean orphans = its.newValues()
                    && holders.stream().mapToInt(Holder::keys).sum() < first.values() - first.renewed()
                    && !its.request().has(Option.KEEP_ORPHANS)
                    && !its.request().has(Option.NULL_ORPHANS)
                    && its.keyType().equals(Orphans.typeOf(its.target().source()));
            findings.add(code(first)
                    .of(
                            first.column(),
                            first.place() + " " + (narrow ? "looks like a reference to" : holds) + " "
                                    + holders.stream()
                                            .map(holder -> holder.key().table().label())
                                            .collect(joining(" or "))
                                    + (narrow ? ", and is too narrow for its keys: " : ", and has no foreign key: ")
                                    + holders.stream()
                                            .map(Holder::evidence)
                                            .distinct()
                                            .collect(joining("; ")) + ".",
                            new Remedies(schema, its.request().form())
                                    .of(first, holders.size(), its.target().source(), declare, orphans))
                    .blockingIf(its.blocks() && !first.isEmpty()));
        }
        for (Holder holder : result.mistaken()) {
            boolean harmed = known.stream()
                    .anyMatch(each -> each.reference().tableColumn().equals(holder.column())
                            && Optional.ofNullable(asked.get(each.key()))
                                    .filter(its -> its.newValues()
                                            && its.target().source().equals(each.key()))
                                    .isPresent());
            if (harmed) {
                findings.add(Code.LIKELY_POLYMORPHIC.of(
                        holder.column(),
                        holder.place() + " is declared for another table than the one that its type names: "
                                + holder.evidence() + ".",
                        "Declare it as a polymorphic reference, with each table's own type."));
            }
        }
        for (Holder holder : result.borrowed()) {
            Asked its = requireNonNull(asked.get(holder.column()));
            if (its.newValues()
                    && its.target().source().equals(holder.column())
                    && !its.disowned().covers(holder.column(), "")) {
                findings.add(Code.LIKELY_REFERENCE.of(
                        holder.column(),
                        holder.column() + " would get keys of its own, but looks like a reference to "
                                + holder.key().table() + ": " + holder.evidence() + ".",
                        new Remedies(schema, its.request().form()).ofBorrowed(holder)));
            }
        }
        for (Place place : result.unsearched()) {
            if (asked.values().stream()
                    .anyMatch(its -> its.newValues() && !its.disowned().covers(place.column(), ""))) {
                String type = requireNonNull(place.typeColumn()).name();
                findings.add(Code.NOT_CHECKED
                        .of(
                                place.column(),
                                "The search of " + place.column().table() + " for rare values of " + type
                                        + " was cut short.",
                                "List them yourself, and declare " + place.column()
                                        + " for each that means a table of this run.")
                        .blockingIf(false));
            }
        }
        return findings;
    }

    /** Where only the values speak, a column that is disowned for one table is so for all. */
    private boolean matters(Holder holder) {
        Asked its = asked(holder);
        Column column = holder.column().column();
        if ((holder.named() ? Stream.of(its) : asked.values().stream())
                .anyMatch(each ->
                        each.disowned().covers(holder.column(), holder.place().type()))) {
            return false;
        }
        if (its.newValues() && !holder.isEmpty()) {
            // An old uuid key lives on as the public ID, and may be held as that.
            boolean publicId = KeyRecord.of(schema, holder.key().table())
                    .filter(record -> record.fields()
                                    .text("legacy")
                                    .equals(record.fields().text("public_id"))
                            && !its.target().source().equals(holder.key()))
                    .isPresent();
            return (!publicId || holder.confidence() != Confidence.DOUBTFUL)
                    && (its.target().source().equals(holder.key()) || !namesLegacy(holder));
        }
        return (holder.named() || holder.isEmpty())
                && (column.isText()
                        || Column.INTEGER_TYPES.containsKey(column.elementType())
                        || column.elementType().equals("uuid"))
                && !column.holds(its.keyType());
    }

    private static boolean namesLegacy(Holder holder) {
        return holder.column().name().toLowerCase(Locale.ROOT).contains("legacy");
    }

    private Asked asked(Holder holder) {
        return requireNonNull(asked.get(holder.key()));
    }

    private static Code code(Holder holder) {
        return holder.place().typeColumn() == null || holder.place().member() != null
                ? Code.LIKELY_REFERENCE
                : Code.LIKELY_POLYMORPHIC;
    }
}
