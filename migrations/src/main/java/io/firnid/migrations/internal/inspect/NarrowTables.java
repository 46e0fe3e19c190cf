package io.firnid.migrations.internal.inspect;

import static io.firnid.migrations.internal.sql.SqlText.concat;

import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.NameLookup;
import io.firnid.migrations.internal.model.ReferenceResolver;
import io.firnid.migrations.internal.model.WideKeys;
import io.firnid.migrations.internal.run.Session;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Sequence;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.spec.RequestSyntax;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.spec.Tenant;
import io.firnid.migrations.internal.state.RunState;
import io.firnid.migrations.internal.survey.IntegerLimits;
import io.firnid.migrations.internal.survey.UserTables;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Finds what a whole database, or a tenant, has to widen. */
public final class NarrowTables {
    private NarrowTables() {}

    /** The tables of unfinished widenings, then those whose key, references or sequence are narrow, the nearest to overflow first. */
    public static List<TableRequest> of(Session session) throws SQLException {
        Schema outline = session.snapshot(List.of());
        Tenant tenant = session.options.tenant();
        Predicate<Table> inTenant = table -> tenant == null || table.schema().equals(tenant.schema());
        Map<Table, TableRequest> requests = new LinkedHashMap<>();
        for (RunState state : RunState.all(outline)) {
            if (state.way() == Way.PREPARED
                    && !state.reverts()
                    && state.entries(RunState.TABLE).values().stream()
                            .allMatch(
                                    entry -> List.of("widen-only", "no new key").contains(entry.text("asked.key")))) {
                // A bare name brings back the references that were declared for the run.
                state.named(outline).stream()
                        .filter(inTenant)
                        .forEach(table -> requests.put(
                                table,
                                state.entries(RunState.REQUEST).isEmpty() ? widening(table) : withoutOptions(table)));
            }
        }
        // A narrow table of another schema with a partition in the tenant's is listed too, so that the user sees its
        // refusal.
        List<TableRequest> candidates = outline.parts().tables().stream()
                .filter(table -> !requests.containsKey(table)
                        && key(outline, table)
                                .filter(key -> inTenant.test(table)
                                        || (!key.column().holds(WideKeys.TYPE)
                                                && outline.family(table).stream()
                                                        .anyMatch(inTenant)))
                                .isPresent())
                .map(NarrowTables::widening)
                .toList();
        Schema schema = session.snapshot(candidates);
        Map<Table, Double> used = new LinkedHashMap<>();
        for (TableRequest candidate : candidates) {
            Optional<TableColumn> key = schema.find(candidate.table())
                    .filter(table -> schema.facts(table).extension() == null)
                    .flatMap(table -> key(schema, table));
            if (key.isPresent()) {
                usedShare(session, schema, key.get())
                        .ifPresent(share -> used.put(key.get().table(), share));
            }
        }
        used.entrySet().stream()
                .sorted(Map.Entry.<Table, Double>comparingByValue().reversed())
                .forEach(entry -> requests.put(entry.getKey(), widening(entry.getKey())));
        return List.copyOf(requests.values());
    }

    private static TableRequest withoutOptions(Table table) {
        return TableRequest.of(table.sql()).in(RequestSyntax.COMMAND_LINE);
    }

    private static TableRequest widening(Table table) {
        return withoutOptions(table).with(Option.WIDEN_ONLY, "");
    }

    /**
     * The key to widen. One that repeats another key is left out, since it is widened with that. One that cannot be widened
     * is returned, so that the user sees its refusal.
     */
    private static Optional<TableColumn> key(Schema schema, Table table) {
        if (!table.isTable()
                || table.partition()
                || UserTables.isToolTable(table)
                || schema.record(table).isPresent()) {
            return Optional.empty();
        }
        Findings ignored = new Findings(Way.IN_PLACE);
        return new NameLookup(schema, ignored)
                .key(table)
                .or(() -> table.primaryKey().size() == 1
                        ? schema.column(table, table.primaryKey().get(0))
                        : Optional.empty())
                .filter(key -> key.column().isInteger()
                        && new ReferenceResolver(schema, ignored).parentsOf(key).isEmpty());
    }

    /** The share of the key's range that is spent; empty if nothing about it is narrow. */
    private static Optional<Double> usedShare(Session session, Schema schema, TableColumn key) throws SQLException {
        List<TableColumn> columns =
                concat(List.of(key), new ReferenceResolver(schema, new Findings(Way.IN_PLACE)).followers(key));
        long limit = IntegerLimits.maxValue(columns);
        Optional<Sequence> sequence = schema.sequence(key.column().sequence());
        if (limit == Long.MAX_VALUE && sequence.filter(Sequence::isNarrow).isEmpty()) {
            return Optional.empty();
        }
        boolean indexed = schema.facts(key.table()).seesAllRows()
                && key.table().primaryKey().get(0).equals(key.name());
        long highest = indexed
                ? session.reading(() -> session.database.number(
                        "SELECT max(" + key.sql() + ") FROM " + key.table().sql()))
                : 0;
        return Optional.of(Math.max(
                (double) highest / (double) limit,
                sequence.map(found -> found.used(limit)).orElse(0.0)));
    }
}
