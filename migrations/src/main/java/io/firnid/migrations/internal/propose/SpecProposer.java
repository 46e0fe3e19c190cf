package io.firnid.migrations.internal.propose;

import static io.firnid.migrations.internal.sql.Text.concat;
import static io.firnid.migrations.internal.sql.Text.join;
import static io.firnid.migrations.internal.sql.Text.template;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.firnid.internal.Typed;
import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.RuleFinding;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.inspect.Inspector;
import io.firnid.migrations.internal.inspect.TimeColumns;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.NameLookup;
import io.firnid.migrations.internal.model.Numbering;
import io.firnid.migrations.internal.model.Orphans;
import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.model.References;
import io.firnid.migrations.internal.model.RowTimes;
import io.firnid.migrations.internal.plan.PlanDraft;
import io.firnid.migrations.internal.run.Driver;
import io.firnid.migrations.internal.run.Session;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.specfile.Proposal;
import io.firnid.migrations.internal.specfile.SpecWriter;
import io.firnid.migrations.internal.survey.Holder;
import io.firnid.migrations.internal.survey.Holder.Place;
import io.firnid.migrations.internal.survey.ReferenceNames;
import io.firnid.migrations.internal.survey.Spelling;
import io.firnid.migrations.internal.survey.Survey;
import io.firnid.migrations.internal.trial.Trial;
import io.firnid.migrations.report.Finding;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Proposes a treatment for every table. Each starts with the most that its columns allow, and steps down, from new keys
 * to widening to nothing, while the planner or its rows refuse that.
 */
public final class SpecProposer {
    /** These concern the role or the moment, and say nothing of what suits a table. */
    private static final Set<Code> PASSING =
            Set.of(Code.PRIVILEGE, Code.LAYOUT, Code.RUN_UNDER_WAY, Code.DIFFERENT_REQUEST);

    /** What PostgreSQL cannot change in place, though a copy may get round it. */
    private static final Set<Code> NOT_IN_PLACE = Set.of(Code.PARTITION_KEY, Code.GENERATED_COLUMN);

    /** As seconds this is the year 5138, and as milliseconds 1973. */
    private static final long MILLIS_FROM = 100_000_000_000L;

    private final Session session;
    private final Schema schema;
    private final Spelling spelling;
    private final @Nullable ZoneId zone;
    private final Map<Table, TableChoice> choices = new LinkedHashMap<>();
    private final Map<Table, String> leftOut = new HashMap<>();

    private final Set<String> cautions = new LinkedHashSet<>();

    /** The key that each column takes its values from, as proposed. */
    private final Map<TableColumn, TableColumn> leaders = new HashMap<>();

    private SpecProposer(Session session, Schema schema, @Nullable ZoneId zone) {
        this.session = session;
        this.schema = schema;
        this.spelling = new Spelling(schema);
        this.zone = zone;
    }

    public static String propose(Session session, @Nullable ZoneId zone) throws SQLException {
        Schema schema = session.snapshot(tables(session.snapshot(List.of())).stream()
                .map(table -> TableRequest.of(table.sql()))
                .toList());
        return new SpecProposer(session, schema, zone).propose();
    }

    private static List<Table> tables(Schema schema) {
        return schema.parts().tables().stream()
                .filter(table -> table.isTable() && !table.partition())
                .toList();
    }

    private String propose() throws SQLException {
        Survey.Result survey = session.reading(() -> Survey.ofKeys(session.database, schema, Inspector.keys(schema)));
        survey.holders().stream()
                .filter(holder -> holder.keys() > 0 && holder.reference().isEmpty())
                .forEach(holder -> cautions.add(holder.place() + " cannot be declared as it is, but "
                        + holder.evidence() + ". A dry run gives the remedy."));
        Set<Holder> confirmed = confirmed(survey);
        Set<TableColumn> declared = confirmed.stream().map(Holder::column).collect(toSet());
        Map<TableColumn, List<Holder>> likely = survey.holders().stream()
                .filter(holder -> holder.reference().isPresent())
                .collect(groupingBy(Holder::key));
        Set<List<String>> followers = Inspector.followers(schema);
        for (Table table : tables(schema)) {
            Optional<TableColumn> key = ownKey(table, declared, followers);
            if (key.isPresent()) {
                TableChoice choice =
                        new TableChoice(key.get(), spelling, likely.getOrDefault(key.get(), List.of()), confirmed);
                choices.put(table, choice);
                begin(choice);
            }
        }
        settle(chosen(), false);
        for (KeyChange key : plan(chosen()).migration().keys()) {
            checkRows(requireNonNull(choices.get(key.table())), key);
        }
        // One table that must be prepared takes the whole file that way.
        settle(chosen(), chosen().stream().anyMatch(choice -> choice.needsPrepare));
        List<TableChoice> toPrepare =
                chosen().stream().filter(choice -> choice.needsPrepare).toList();
        if (!toPrepare.isEmpty()) {
            cautions.add("Tables that cannot be changed in place, so that `firnid prepare` must come first: "
                    + join(toPrepare, choice -> spelling.of(choice.key.table())) + ".");
        }
        Set<Table> changed = new HashSet<>();
        for (KeyChange key : plan(chosen()).migration().keys()) {
            changed.add(key.table());
            key.references().forEach(reference -> leaders.put(reference.tableColumn(), key.key()));
        }

        long unseen = tables(schema).stream()
                .filter(table -> !schema.facts(table).seesAllRows())
                .count();
        if (unseen > 0) {
            cautions.add(
                    "Tables whose rows this role does not all see, so that their times and references were not checked: "
                            + unseen + ". Write the file again as their owner.");
        }
        return SpecWriter.write(
                tables(schema).stream()
                        .map(table -> proposal(table, changed.contains(table)))
                        .toList(),
                open(survey.open()),
                List.copyOf(cautions));
    }

    /** The holders that are declared unasked. A place whose evidence is strong for several tables is declared for none. */
    private static Set<Holder> confirmed(Survey.Result survey) {
        return survey.byPlace().stream()
                .map(rivals -> rivals.stream().filter(Holder::isStrong).toList())
                .filter(strong ->
                        strong.size() == 1 && strong.get(0).reference().isPresent())
                .map(strong -> strong.get(0))
                .collect(toSet());
    }

    /** A line for each polymorphic column that has no rows, or types that name no table. */
    private static List<String> open(List<Place> places) {
        return places.stream().collect(groupingBy(Place::column, LinkedHashMap::new, toList())).values().stream()
                .map(its -> {
                    Place first = its.get(0);
                    return first.column() + ":"
                            + requireNonNull(first.typeColumn()).name() + "=TYPE, of type "
                            + first.column().column().type() + ". "
                            + (first.type().isEmpty()
                                    ? "It has no rows."
                                    : "No table is named like "
                                            + join(
                                                    its.stream().limit(10).toList(),
                                                    place -> Typed.quote(place.type())
                                                            + (place.label().isEmpty()
                                                                    ? ""
                                                                    : " (" + place.label() + ")"))
                                            + (its.size() > 10 ? " and others." : "."));
                })
                .toList();
    }

    private Optional<TableColumn> ownKey(Table table, Set<TableColumn> declared, Set<List<String>> followers) {
        Findings findings = new Findings(Way.IN_PLACE);
        Optional<TableColumn> key = new NameLookup(schema, findings).key(table);
        String reason;
        if (ReferenceNames.isToolTable(table)) {
            reason = "It belongs to a migration tool.";
        } else if (schema.record(table).isPresent() || Inspector.follows(schema, table, followers)) {
            reason = "It is migrated already.";
        } else if (key.isEmpty()) {
            reason = join(findings.all(), RuleFinding::message);
        } else if (declared.contains(key.get())
                || !new References(schema, findings).parentsOf(key.get()).isEmpty()) {
            reason = "Its key holds the keys of another table, and changes only with them.";
        } else if (key.get().column().isUuid()) {
            reason = "Its key is a uuid, which never runs out. For time-ordered keys, add it with created-at.";
        } else if (key.get().column().baseType().equals("smallint")
                && !key.get().column().hasDefault()) {
            reason = "Its smallint key has no sequence, so it seems to be a fixed list of codes.";
        } else {
            return key;
        }
        leftOut.put(table, reason);
        return Optional.empty();
    }

    private void begin(TableChoice choice) throws SQLException {
        Table table = choice.key.table();
        Column key = choice.key.column();
        Column time = TimeColumns.creationTime(schema, table).orElse(null);
        if (time == null) {
            choice.remarks.add("No column seems to hold a row's time of creation."
                    + TimeColumns.anyTime(schema, table)
                            .map(other -> " The nearest is " + other.name() + ".")
                            .orElse(""));
        } else if (key.hasDefault()
                && key.identity().isEmpty()
                && !String.valueOf(key.defaultValue()).startsWith("nextval(")) {
            choice.remarks.add(TableChoice.NO_NEW_KEYS + "it has a source of its own, " + key.defaultValue() + ".");
        } else if (RowTimes.isNumber(time.baseType())) {
            boolean millis = schema.facts(table).seesAllRows()
                    && session.reading(() -> session.database.holds(template(
                            "SELECT coalesce(max(<time>) >= <from>, <wide>) FROM <table>",
                            time.sql(),
                            MILLIS_FROM,
                            time.baseType().equals("bigint"),
                            table.sql())));
            choice.options.put(millis ? Option.EPOCH_MILLIS : Option.EPOCH_SECONDS, spelling.of(time));
        } else if (!RowTimes.needsZone(time.baseType())) {
            choice.options.put(Option.COLUMN, spelling.of(time));
        } else if (zone != null) {
            choice.options.putAll(Map.of(Option.COLUMN, spelling.of(time), Option.ZONE, zone.getId()));
        } else {
            choice.remarks.add(TableChoice.NO_NEW_KEYS + "the zone of " + time.name() + " is not known.");
            choice.needsZone = true;
        }
        if (choice.options.isEmpty()) {
            choice.widen();
        }
    }

    /** Steps down the tables that the planner refuses. Halving finds them in few plans. */
    private void settle(List<TableChoice> group, boolean prepared) throws SQLException {
        List<RuleFinding> errors = group.isEmpty() ? List.of() : errors(group, prepared);
        if (errors.isEmpty()) {
            return;
        }
        if (group.size() > 1) {
            settle(group.subList(0, group.size() / 2), prepared);
            settle(group.subList(group.size() / 2, group.size()), prepared);
            return;
        }
        TableChoice choice = group.get(0);
        if (!prepared && errors.stream().allMatch(error -> NOT_IN_PLACE.contains(error.kind()))) {
            errors = errors(group, true);
            choice.needsPrepare = errors.isEmpty();
        }
        if (!errors.isEmpty()) {
            choice.stepDown(errors.get(0).text());
            settle(choice.options.isEmpty() ? List.of() : group, prepared);
        }
    }

    private List<RuleFinding> errors(List<TableChoice> group, boolean prepared) throws SQLException {
        PlanDraft draft = prepared
                ? new Driver(schema, requests(group), session.options).plan(Way.PREPARED, Phase.SWITCH)
                : plan(group);
        List<RuleFinding> findings = draft.findings();
        if (findings.stream().noneMatch(SpecProposer::rulesOut)) {
            findings = Trial.ofRebuilt(session.database, draft.migration());
            if (findings.stream().anyMatch(found -> found.kind() == Code.NOT_CHECKED)) {
                cautions.add(
                        "Some views, checks or indexes could not be tried on the new keys. A dry run as the tables' owner says more.");
            }
        }
        return findings.stream().filter(SpecProposer::rulesOut).toList();
    }

    /** A check that names a key by its number could be accepted, but the new keys would then break it. */
    private static boolean rulesOut(RuleFinding finding) {
        return (finding.severity() == Finding.Severity.ERROR && !PASSING.contains(finding.kind()))
                || (finding.kind() == Code.KEY_LITERAL && finding.blocks());
    }

    /** Provides for times that no key can hold and for references that reach no row. */
    private void checkRows(TableChoice choice, KeyChange key) throws SQLException {
        Numbering numbering = Numbering.of(key).orElse(null);
        if (numbering == null
                || !key.tableColumns().stream()
                        .allMatch(
                                tableColumn -> schema.facts(tableColumn.table()).seesAllRows())) {
            return;
        }
        List<RuleFinding> refusals =
                session.reading(() -> session.examine(numbering.format().checks(key.key(), key.highest())));
        record Times(
                long missing,
                long outside,
                long special,
                @Nullable OffsetDateTime earliest) {}
        Times times = session.reading(() -> session.database
                .list(
                        template("""
                                SELECT count(*) - count(at), count(*) FILTER (WHERE NOT (<usable>)),
                                       count(*) FILTER (WHERE key <= 0), min(at) FILTER (WHERE <usable>)
                                FROM (<times>) times""", numbering.numberable(), numbering.times().query()),
                        row -> new Times(
                                row.getLong(1), row.getLong(2), row.getLong(3), row.getObject(4, OffsetDateTime.class)))
                .get(0));
        OffsetDateTime earliest = times.earliest();
        if (!refusals.isEmpty()) {
            choice.stepDown(refusals.get(0).text());
        } else if (times.special() > 0) {
            choice.stepDown("It has rows with a key of 0 or less, which an application usually knows by that number.");
        } else if (earliest == null && times.missing() + times.outside() > 0) {
            choice.stepDown("No row has a time that a key can hold in "
                    + numbering.times().label() + ".");
        }
        if (!choice.rekeys()) {
            return;
        }
        if (times.missing() > 0) {
            choice.remarks.add("Rows without a time, which get the table's earliest: " + times.missing() + ".");
            choice.options.put(
                    Option.FALLBACK, requireNonNull(earliest).toInstant().toString());
        }
        if (times.outside() > 0) {
            choice.remarks.add("Rows too early or in the future, whose times are clamped: " + times.outside() + ".");
            choice.options.put(Option.CLAMP, "");
        }
        for (Reference reference :
                key.references().stream().filter(each -> !each.audit()).toList()) {
            long orphans = session.reading(
                    () -> session.database.number("SELECT " + new Orphans(key.key(), reference).count()));
            if (orphans > 0) {
                choice.remarks.add(
                        "Values of " + reference.tableColumn() + " that reach no row, and are kept: " + orphans + ".");
                choice.options.put(Option.KEEP_ORPHANS, "");
            }
        }
    }

    private Proposal proposal(Table table, boolean changed) {
        TableChoice choice = choices.get(table);
        if (choice == null) {
            List<String> parts = table.primaryKey().stream()
                    .flatMap(name -> schema.column(table, name).stream())
                    .flatMap(this::fate)
                    .toList();
            return Proposal.leftOut(
                    spelling.of(table), concat(List.of(requireNonNull(leftOut.get(table))), parts), false);
        }
        return choice.proposal(changed);
    }

    /** What becomes of a column of a primary key that is not migrated for itself. */
    private Stream<String> fate(TableColumn tableColumn) {
        TableColumn leader = leaders.get(schema.origin(tableColumn.table(), tableColumn.name()));
        if (leader != null) {
            return Stream.of(tableColumn.name() + " follows " + leader.table() + ".");
        }
        return ReferenceNames.isNarrow(tableColumn)
                ? Stream.of(
                        tableColumn.name() + " stays " + tableColumn.column().type() + ".")
                : Stream.empty();
    }

    private List<TableChoice> chosen() {
        return choices.values().stream()
                .filter(choice -> !choice.options.isEmpty())
                .toList();
    }

    private PlanDraft plan(List<TableChoice> group) {
        return new Driver(schema, requests(group), session.options).inPlace();
    }

    private List<TableRequest> requests(List<TableChoice> group) {
        return group.stream().map(TableChoice::request).toList();
    }
}
