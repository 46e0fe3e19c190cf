package io.firnid.migrations.internal.inspect;

import static io.firnid.migrations.internal.sql.SqlText.concat;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.RuleFinding;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.model.NameLookup;
import io.firnid.migrations.internal.model.ReferenceResolver;
import io.firnid.migrations.internal.model.SnowflakeKeys;
import io.firnid.migrations.internal.report.InspectedTable;
import io.firnid.migrations.internal.rules.Rules;
import io.firnid.migrations.internal.run.Reports;
import io.firnid.migrations.internal.run.Session;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Sequence;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.sql.Template;
import io.firnid.migrations.internal.state.KeyRecord;
import io.firnid.migrations.internal.survey.IntegerLimits;
import io.firnid.migrations.internal.survey.Survey;
import io.firnid.migrations.internal.survey.SuspectedReference;
import io.firnid.migrations.internal.survey.UserTables;
import io.firnid.migrations.report.Candidate;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Lists the tables that could be migrated. */
public final class Inspector {
    private Inspector() {}

    public static List<Candidate> candidates(Session session) throws SQLException {
        List<TableRequest> requests = keys(session.snapshot(List.of())).stream()
                .map(key -> TableRequest.of(key.table().sql()))
                .toList();
        Schema schema = session.snapshot(requests);
        List<TableColumn> keys = requests.stream()
                .flatMap(request -> schema.find(request.table()).flatMap(table -> key(schema, table)).stream())
                .toList();
        Map<TableColumn, List<SuspectedReference>> undeclared =
                session.reading(() -> Survey.ofKeys(session.database, schema, keys)).suspects().stream()
                        .filter(suspect ->
                                suspect.named() && suspect.keyCount() > 0 && IntegerLimits.isNarrow(suspect.column()))
                        .collect(groupingBy(SuspectedReference::key));
        Set<List<String>> followers = followers(schema);
        List<Candidate> candidates = new ArrayList<>();
        for (TableColumn key : keys) {
            candidates.add(candidate(session, schema, key, followers, undeclared.getOrDefault(key, List.of())));
        }
        return candidates;
    }

    /** The keys of the user's tables that are one integer column. */
    public static List<TableColumn> keys(Schema schema) {
        return UserTables.all(schema).stream()
                .flatMap(table -> key(schema, table).stream())
                .filter(key -> key.column().isInteger())
                .toList();
    }

    /** The columns that followed a key of an earlier migration. */
    public static Set<List<String>> followers(Schema schema) {
        return KeyRecord.all(schema).stream()
                .flatMap(record -> record.references().stream())
                .map(KeyRecord::names)
                .collect(toSet());
    }

    /** Whether the table's own key merely repeats a migrated one. */
    public static boolean follows(Schema schema, Table table, Set<List<String>> followers) {
        return key(schema, table)
                .filter(key -> followers.contains(KeyRecord.names(key)))
                .isPresent();
    }

    private static Optional<TableColumn> key(Schema schema, Table table) {
        return table.primaryKey().size() == 1
                ? schema.column(table, table.primaryKey().get(0))
                : new NameLookup(schema, new Findings(Way.IN_PLACE)).key(table);
    }

    private static Candidate candidate(
            Session session,
            Schema schema,
            TableColumn key,
            Set<List<String>> followers,
            List<SuspectedReference> undeclared)
            throws SQLException {
        Table table = key.table();
        Findings findings = new Findings(Way.IN_PLACE);
        boolean migrated = schema.record(table).isPresent() || follows(schema, table, followers);
        List<TableColumn> tableColumns = List.of(key);
        Optional<RuleFinding> lost = migrated ? Optional.empty() : KeyRecord.lost(schema, table);
        lost.ifPresent(findings::add);
        if (!migrated
                && lost.isEmpty()
                && new NameLookup(schema, findings).key(table).isPresent()) {
            KeyChange change = new KeyChange(
                    TableRequest.of(table.sql()),
                    key,
                    new SnowflakeKeys(session.options.space()),
                    new ReferenceResolver(schema, findings).to(key, List.of()));
            Rules.ofShape(
                    new Migration(schema, Way.IN_PLACE, Map.of(table, change.request()), List.of(change), List.of()),
                    findings);
            tableColumns = change.tableColumns();
        }
        Rules.requireFree(schema, List.of(table), null, findings);
        undeclared.forEach(suspect -> findings.add(
                Code.LIKELY_REFERENCE,
                suspect.column(),
                suspect.location() + " is " + suspect.column().column().type() + " and has no foreign key, but "
                        + suspect.evidence() + ".",
                "A dry run gives the line that declares it."));
        long limit = IntegerLimits.maxValue(concat(
                tableColumns,
                undeclared.stream().map(SuspectedReference::column).toList()));
        List<Long> minAndMax = !schema.facts(table).seesAllRows()
                ? List.of(0L, 0L)
                : session.reading(() -> session.database
                        .list(
                                Template.of("SELECT min(<key>), max(<key>) FROM <table>")
                                        .with("key", key.sql())
                                        .with("table", table.sql())
                                        .fill(),
                                row -> List.of(row.getLong(1), row.getLong(2)))
                        .get(0));
        Optional<Sequence> sequence = schema.sequence(key.column().sequence()).filter(found -> !migrated);
        boolean descending = sequence.filter(found -> found.increment() < 0).isPresent();
        double used = Math.max(
                (double) (descending ? -(minAndMax.get(0) + 1) : minAndMax.get(1)) / (double) limit,
                sequence.filter(found -> descending || found.last() != null)
                        .map(found -> found.used(limit))
                        .orElse(0.0));
        Optional<Column> time = TimeColumns.anyTime(schema, table);
        return new InspectedTable(
                table.label(),
                new Reports(session).rows(schema, table, true),
                key.name(),
                key.column().type(),
                minAndMax.get(1),
                Math.min(1, Math.max(0, used)),
                time.map(Column::name),
                time.map(Column::baseType),
                migrated,
                limit < Long.MAX_VALUE || sequence.filter(Sequence::isNarrow).isPresent(),
                findings.all().stream()
                        .filter(RuleFinding::blocks)
                        .map(RuleFinding::text)
                        .toList());
    }
}
