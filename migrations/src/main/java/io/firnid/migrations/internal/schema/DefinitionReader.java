package io.firnid.migrations.internal.schema;

import static io.firnid.migrations.internal.sql.SqlText.join;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.sql.SqlText;
import io.firnid.migrations.internal.sql.Template;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Walks {@code pg_depend} upwards from some tables, a level at a time, and reads the definition of all that it meets. */
final class DefinitionReader {
    private record Spelt(
            long oid,
            long host,
            String text,
            List<String> takeDown,
            List<String> putBack,
            boolean refreshed,
            List<String> obstacles,
            List<String> securityLabels) {}

    private record Grant(
            long oid, String statement, @Nullable String grantor, boolean may) {}

    private final CatalogQueries rows;
    private final List<Dependency> dependencies = new ArrayList<>();
    private final Map<Definition.ObjectKind, Map<Long, String>> labels = new EnumMap<>(Definition.ObjectKind.class);
    private final List<Definition> definitions = new ArrayList<>();

    DefinitionReader(CatalogQueries rows, Set<Long> tables) throws SQLException {
        this.rows = rows;
        List<Long> relations = List.copyOf(tables);
        List<Long> functions = List.of();
        while (!relations.isEmpty() || !functions.isEmpty()) {
            List<Dependency> level = rows.read(
                    Dependency.class, "dependencies", SchemaReader.array(relations), SchemaReader.array(functions));
            dependencies.addAll(level);
            for (Definition.ObjectKind kind : Definition.ObjectKind.values()) {
                Map<Long, String> seen = labels.computeIfAbsent(kind, absent -> new HashMap<>());
                List<Long> fresh = new ArrayList<>();
                for (Dependency found : level) {
                    if (found.kind().equals(kind.name()) && seen.putIfAbsent(found.oid(), found.label()) == null) {
                        fresh.add(found.oid());
                    }
                }
                relations = kind == Definition.ObjectKind.VIEW ? fresh : relations;
                functions = kind == Definition.ObjectKind.FUNCTION ? fresh : functions;
            }
        }
        for (Map.Entry<Definition.ObjectKind, Map<Long, String>> entry : labels.entrySet()) {
            if (!entry.getValue().isEmpty()) {
                define(entry.getKey(), entry.getValue());
            }
        }
    }

    /** Reads the tables themselves too, which only a cutover needs. */
    void defineTables(List<Table> tables) throws SQLException {
        define(Definition.ObjectKind.TABLE, tables.stream().collect(toMap(Table::oid, table -> "table " + table)));
    }

    List<Dependency> dependencies() {
        return List.copyOf(dependencies);
    }

    List<Definition> definitions() {
        return List.copyOf(definitions);
    }

    Set<Long> views() {
        return labels.getOrDefault(Definition.ObjectKind.VIEW, Map.of()).keySet();
    }

    String catalogs() {
        return "{" + join(definitions, definition -> definition.kind().catalog()) + "}";
    }

    String oids() {
        return SchemaReader.array(definitions.stream().map(Definition::oid).toList());
    }

    private void define(Definition.ObjectKind kind, Map<Long, String> objects) throws SQLException {
        String oids = SchemaReader.array(objects.keySet());
        Map<Long, List<Grant>> grants = kind.carriesOthers() || kind == Definition.ObjectKind.TABLE
                ? rows.read(Grant.class, "grants", kind.catalog(), oids).stream()
                        .collect(groupingBy(Grant::oid))
                : Map.of();
        String query = Template.of(Sql.resource(CatalogQueries.class, "definitions.sql"))
                .with("catalog", kind.catalog())
                .with("may_set_role", CatalogQueries.MAY_SET_ROLE)
                .with("defined", CatalogQueries.script("define-" + kind.name().toLowerCase(Locale.ROOT)))
                .fill();
        for (Spelt spelt : rows.query(Spelt.class, query, oids)) {
            List<String> putBack = new ArrayList<>(spelt.putBack());
            List<String> obstacles = new ArrayList<>(spelt.obstacles());
            for (Grant grant : grants.getOrDefault(spelt.oid(), List.of())) {
                if (grant.grantor() == null) {
                    putBack.add(grant.statement());
                    continue;
                }
                if (!grant.may()) {
                    obstacles.add("carries a grant made by " + grant.grantor()
                            + ".\nMigrate as a member of that role, or let the owner make the grant.");
                }
                // A grant is made again by the role that made it, since only that role can revoke it.
                putBack.add(SqlText.block(Template.of("""
                        DECLARE
                          own_role text := current_setting('role');
                        BEGIN
                          SET LOCAL ROLE <grantor>;
                          <grant>;
                          PERFORM set_config('role', own_role, true);
                        END""")
                        .with("grantor", grant.grantor())
                        .with("grant", grant.statement())
                        .fill()));
            }
            definitions.add(new Definition(
                    kind,
                    spelt.oid(),
                    spelt.host(),
                    requireNonNull(objects.get(spelt.oid())),
                    spelt.text(),
                    spelt.takeDown(),
                    List.copyOf(putBack),
                    List.copyOf(obstacles),
                    spelt.securityLabels(),
                    spelt.refreshed()));
        }
    }
}
