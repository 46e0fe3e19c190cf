package io.firnid.migrations.internal.run;

import static io.firnid.migrations.internal.sql.SqlText.concat;
import static java.util.Objects.requireNonNull;

import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.model.KeySources;
import io.firnid.migrations.internal.model.NameLookup;
import io.firnid.migrations.internal.model.ReferenceResolver;
import io.firnid.migrations.internal.schema.Constraint;
import io.firnid.migrations.internal.schema.Definition;
import io.firnid.migrations.internal.schema.Dependency;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.SchemaReader;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.state.KeyRecord;
import io.firnid.migrations.internal.state.RunState;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Divides a request into runs that can succeed or fail each by itself. A stored run stays as it was stored. */
public final class Groups {
    private final Schema schema;
    private final RunOptions options;
    private final NameLookup lookup;
    private final ReferenceResolver references;
    private final KeySources sources;

    /** Disjoint sets of tables, and of whatever else ties tables together. */
    private final Map<Object, Object> leaders = new HashMap<>();

    private Groups(Schema schema, RunOptions options) {
        this.schema = schema;
        this.options = options;
        this.lookup = new NameLookup(schema, new Findings(Way.PREPARED));
        this.references = new ReferenceResolver(schema, new Findings(Way.PREPARED));
        this.sources = new KeySources(schema);
    }

    /** Each prepared run that the request names, then all its other tables together. */
    public static List<List<TableRequest>> stored(Session session, List<TableRequest> requests) throws SQLException {
        if (requests.size() == 1 || !SchemaReader.hasStoredRun(session.database)) {
            return List.of(requests);
        }
        Schema outline = session.snapshot(List.of());
        Groups groups = new Groups(outline, session.options);
        boolean one = requests.stream()
                        .map(request -> outline.find(request.table()).flatMap(groups::run))
                        .distinct()
                        .count()
                == 1;
        return one ? List.of(requests) : new Groups(session.snapshot(requests), session.options).split(requests, false);
    }

    /** The smallest groups, in the order of their first tables. */
    public static List<List<TableRequest>> apart(Session session, List<TableRequest> requests) throws SQLException {
        return requests.size() == 1
                ? List.of(requests)
                : new Groups(session.snapshot(requests), session.options).split(requests, true);
    }

    private List<List<TableRequest>> split(List<TableRequest> requests, boolean apart) {
        Map<Table, TableRequest> named = lookup.tables(requests);
        named.forEach((table, request) -> tie(table, request, named));
        if (lookup.findings().hasErrors()) {
            // As one run, a request with a wrong name is refused before any part of it is done.
            return List.of(requests);
        }
        for (Constraint key : schema.parts().foreignKeys()) {
            Table child = schema.table(key.table());
            Table parent = schema.table(key.parent());
            if (leaders.containsKey(child) && leaders.containsKey(parent)) {
                unite(child, parent);
            }
        }
        Map<Object, String> runs = new HashMap<>();
        named.keySet().forEach(table -> run(table).ifPresent(run -> runs.putIfAbsent(leader(table), run)));
        Map<Object, List<TableRequest>> groups = new LinkedHashMap<>();
        List<TableRequest> rest = new ArrayList<>();
        named.forEach((table, request) -> {
            // A table with work to do that is tied to a stored run is refused together with it.
            Optional<String> run = run(table)
                    .or(() -> Optional.ofNullable(runs.get(leader(table)))
                            .filter(tied -> !new Driver(schema, List.of(request), options)
                                    .resolve(Way.IN_PLACE)
                                    .isEmpty()));
            if (run.isPresent() || apart) {
                groups.computeIfAbsent(run.isPresent() ? run.get() : leader(table), absent -> new ArrayList<>())
                        .add(request);
            } else {
                rest.add(request);
            }
        });
        return concat(groups.values(), rest.isEmpty() ? List.<List<TableRequest>>of() : List.of(rest));
    }

    private Optional<String> run(Table table) {
        return RunState.all(schema).stream()
                .filter(state -> state.way() == Way.PREPARED && state.names(table))
                .map(RunState::sql)
                .findFirst();
    }

    private void tie(Table table, TableRequest request, Map<Table, TableRequest> named) {
        Optional<KeyRecord> record = KeyRecord.of(schema, table);
        List<TableColumn> holders = new ArrayList<>();
        table.primaryKey().forEach(name -> schema.column(table, name).ifPresent(holders::add));
        record.map(found -> references.to(found, request))
                .orElseGet(() -> lookup.declared(request))
                .forEach(reference -> holders.add(reference.tableColumn()));
        Set<Table> changed = new HashSet<>(List.of(table));
        for (TableColumn holder : holders) {
            changed.add(holder.table());
            references.followers(holder).forEach(follower -> changed.add(follower.table()));
        }
        changed.forEach(member -> tieTree(table, member));
        if (!request.has(Option.WIDEN_ONLY) || options.is(RunOptions.Flag.REVERT)) {
            // Siblings must not get the same keys, and a view over two tables may need both to change at once.
            sources.siblings(table).stream()
                    .map(TableColumn::table)
                    .filter(named::containsKey)
                    .forEach(sibling -> unite(table, sibling));
            changed.forEach(member -> tieViews(table, member.oid(), new HashSet<>()));
            // Where only values speak, a column that is disowned for one table is so for every table of the run.
            if (named.values().stream()
                    .anyMatch(any ->
                            !any.unrelated().isEmpty() || !any.unrelatedTypes().isEmpty())) {
                unite(table, Groups.class);
            }
        }
    }

    private void tieTree(Table table, Table member) {
        schema.family(member).forEach(heir -> unite(table, heir));
        member.parents().stream().map(schema::table).forEach(parent -> tieTree(table, parent));
    }

    private void tieViews(Table table, long base, Set<Long> seen) {
        for (Dependency dependency : schema.dependencies(base, false)) {
            if (dependency.kind().equals(Definition.ObjectKind.VIEW.name()) && seen.add(dependency.oid())) {
                unite(table, dependency.oid());
                tieViews(table, dependency.oid(), seen);
            }
        }
    }

    private void unite(Object one, Object other) {
        leaders.put(leader(other), leader(one));
    }

    private Object leader(Object member) {
        Object leader = member;
        while (!leaders.computeIfAbsent(leader, self -> self).equals(leader)) {
            leader = requireNonNull(leaders.get(leader));
        }
        leaders.put(member, leader);
        return leader;
    }
}
