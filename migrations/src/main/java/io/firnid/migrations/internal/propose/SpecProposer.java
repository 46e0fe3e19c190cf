package io.firnid.migrations.internal.propose;

import static io.firnid.migrations.internal.sql.SqlText.concat;
import static io.firnid.migrations.internal.sql.SqlText.join;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.firnid.internal.UserText;
import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.RuleFinding;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.inspect.Inspector;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.NameLookup;
import io.firnid.migrations.internal.model.ReferenceResolver;
import io.firnid.migrations.internal.run.Session;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.specfile.Proposal;
import io.firnid.migrations.internal.specfile.SpecWriter;
import io.firnid.migrations.internal.survey.IntegerLimits;
import io.firnid.migrations.internal.survey.SpecNames;
import io.firnid.migrations.internal.survey.Survey;
import io.firnid.migrations.internal.survey.SuspectedReference;
import io.firnid.migrations.internal.survey.UserTables;
import io.firnid.migrations.internal.survey.ValueLocation;
import java.sql.SQLException;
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
 * Proposes a treatment for every table. Each starts with the most that its columns allow, and is downgraded, from new keys
 * to widening to nothing, for as long as the planner or its rows refuse that.
 */
public final class SpecProposer {
    private final Session session;
    private final Schema schema;
    private final SpecNames specNames;
    private final OptionChooser optionChooser;
    private final ChoiceTrial planner;
    private final Map<Table, TableChoice> choices = new LinkedHashMap<>();
    private final Map<Table, String> leftOut = new HashMap<>();

    private final Set<String> cautions = new LinkedHashSet<>();

    /** The key that each column takes its values from, as proposed. */
    private final Map<TableColumn, TableColumn> followedKeys = new HashMap<>();

    private SpecProposer(Session session, Schema schema, @Nullable ZoneId zone) {
        this.session = session;
        this.schema = schema;
        this.specNames = new SpecNames(schema);
        this.optionChooser = new OptionChooser(session, schema, specNames, zone);
        this.planner = new ChoiceTrial(session, schema, cautions);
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
        Survey.SurveyResult survey =
                session.reading(() -> Survey.ofKeys(session.database, schema, Inspector.keys(schema)));
        survey.suspects().stream()
                .filter(suspect -> suspect.keyCount() > 0 && suspect.reference().isEmpty())
                .forEach(suspect -> cautions.add(suspect.location() + " cannot be declared as it is, but "
                        + suspect.evidence() + ". A dry run gives the remedy."));
        Set<SuspectedReference> confirmed = confirmed(survey);
        Set<TableColumn> declared =
                confirmed.stream().map(SuspectedReference::column).collect(toSet());
        Map<TableColumn, List<SuspectedReference>> likely = survey.suspects().stream()
                .filter(suspect -> suspect.reference().isPresent())
                .collect(groupingBy(SuspectedReference::key));
        Set<List<String>> followers = Inspector.followers(schema);
        for (Table table : tables(schema)) {
            Optional<TableColumn> key = ownKey(table, declared, followers);
            if (key.isPresent()) {
                TableChoice choice =
                        new TableChoice(key.get(), specNames, likely.getOrDefault(key.get(), List.of()), confirmed);
                choices.put(table, choice);
                optionChooser.chooseTimeSource(choice);
            }
        }
        planner.downgradeUntilAccepted(chosen(), false);
        for (KeyChange key : planner.planInPlace(chosen()).migration().keys()) {
            optionChooser.checkRows(requireNonNull(choices.get(key.table())), key);
        }
        // If one table must be prepared, all the tables of the file are.
        planner.downgradeUntilAccepted(chosen(), chosen().stream().anyMatch(choice -> choice.needsPrepare));
        List<TableChoice> toPrepare =
                chosen().stream().filter(choice -> choice.needsPrepare).toList();
        if (!toPrepare.isEmpty()) {
            cautions.add("Tables that cannot be changed in place, so that `firnid prepare` must come first: "
                    + join(toPrepare, choice -> specNames.of(choice.key.table())) + ".");
        }
        Set<Table> changed = new HashSet<>();
        for (KeyChange key : planner.planInPlace(chosen()).migration().keys()) {
            changed.add(key.table());
            key.references().forEach(reference -> followedKeys.put(reference.tableColumn(), key.key()));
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
                describeUnresolved(survey.unresolved()),
                List.copyOf(cautions));
    }

    /** The suspects that the proposal declares. A location whose evidence is strong for several tables is declared for none. */
    private static Set<SuspectedReference> confirmed(Survey.SurveyResult survey) {
        return survey.byLocation().stream()
                .map(candidates ->
                        candidates.stream().filter(SuspectedReference::isStrong).toList())
                .filter(strong ->
                        strong.size() == 1 && strong.get(0).reference().isPresent())
                .map(strong -> strong.get(0))
                .collect(toSet());
    }

    /** A line for each polymorphic column that has no rows, or types that name no table. */
    private static List<String> describeUnresolved(List<ValueLocation> locations) {
        return locations.stream()
                .collect(groupingBy(ValueLocation::column, LinkedHashMap::new, toList()))
                .values()
                .stream()
                .map(ofColumn -> {
                    ValueLocation first = ofColumn.get(0);
                    return first.column() + ":"
                            + requireNonNull(first.typeColumn()).name() + "=TYPE, of type "
                            + first.column().column().type() + ". "
                            + (first.type().isEmpty()
                                    ? "It has no rows."
                                    : "No table is named like "
                                            + join(
                                                    ofColumn.stream().limit(10).toList(),
                                                    location -> UserText.quote(location.type())
                                                            + (location.label().isEmpty()
                                                                    ? ""
                                                                    : " (" + location.label() + ")"))
                                            + (ofColumn.size() > 10 ? " and others." : "."));
                })
                .toList();
    }

    private Optional<TableColumn> ownKey(Table table, Set<TableColumn> declared, Set<List<String>> followers) {
        Findings findings = new Findings(Way.IN_PLACE);
        Optional<TableColumn> key = new NameLookup(schema, findings).key(table);
        String reason;
        if (UserTables.isToolTable(table)) {
            reason = "It belongs to a migration tool.";
        } else if (schema.record(table).isPresent() || Inspector.follows(schema, table, followers)) {
            reason = "It is migrated already.";
        } else if (key.isEmpty()) {
            reason = join(findings.all(), RuleFinding::message);
        } else if (declared.contains(key.get())
                || !new ReferenceResolver(schema, findings).parentsOf(key.get()).isEmpty()) {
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

    private Proposal proposal(Table table, boolean changed) {
        TableChoice choice = choices.get(table);
        if (choice == null) {
            List<String> parts = table.primaryKey().stream()
                    .flatMap(name -> schema.column(table, name).stream())
                    .flatMap(this::describeKeyColumn)
                    .toList();
            return Proposal.leftOut(
                    specNames.of(table), concat(List.of(requireNonNull(leftOut.get(table))), parts), false);
        }
        return choice.proposal(changed);
    }

    /** What becomes of a column of a primary key that is not migrated for itself. */
    private Stream<String> describeKeyColumn(TableColumn tableColumn) {
        TableColumn followedKey = followedKeys.get(schema.origin(tableColumn.table(), tableColumn.name()));
        if (followedKey != null) {
            return Stream.of(tableColumn.name() + " follows " + followedKey.table() + ".");
        }
        return IntegerLimits.isNarrow(tableColumn)
                ? Stream.of(
                        tableColumn.name() + " stays " + tableColumn.column().type() + ".")
                : Stream.empty();
    }

    private List<TableChoice> chosen() {
        return choices.values().stream()
                .filter(choice -> !choice.options.isEmpty())
                .toList();
    }
}
