package io.firnid.migrations.internal.catalog;

import static io.firnid.jdbc.internal.Sql.literal;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.catalog.Dependent.Kind;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.sql.Text;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Walks {@code pg_depend} once. What it does not know how to rebuild it reports, so nothing is dropped unseen. */
final class DependentReader {
    private static final String DEPENDENTS = Sql.resource(Catalog.class, "dependents.sql");
    private static final String GRANTS = Sql.resource(Catalog.class, "grants.sql");
    private static final String RIGHTS = """
            SELECT ARRAY(
              SELECT format('belongs to the role %s. Migrate as a member of that role.', owner::regrole)
              WHERE NOT pg_has_role(owner, 'USAGE')
              UNION ALL
              SELECT format('must be rebuilt, which needs: GRANT CREATE ON SCHEMA %s TO %s.', schema::regnamespace, role)
              FROM (SELECT owner::regrole::text UNION SELECT quote_ident(current_user)) roles(role)
              WHERE NOT has_schema_privilege(role::regrole::oid, schema, 'CREATE')
                AND NOT current_setting('is_superuser')::boolean
              UNION ALL
              SELECT 'belongs to an extension. Drop the extension first, and create it again afterwards.'
              FROM pg_depend WHERE classid = ?::regclass AND objid = ?::oid AND deptype = 'e') AS obstacles, *
            FROM (
            """;

    private record Link(String kind, long oid, String label) {}

    private final Catalog catalog;
    private final Database database;
    private final Set<Link> seen = new HashSet<>();
    private final Set<Link> open = new HashSet<>();
    private final Deque<Dependent> carriers = new ArrayDeque<>();
    private final List<Dependent> leaves = new ArrayList<>();
    private final Set<String> problems = new LinkedHashSet<>();

    DependentReader(Catalog catalog) {
        this.catalog = catalog;
        this.database = catalog.database();
    }

    Dependents read(Collection<Place> columns) throws SQLException {
        Map<Table, List<Column>> byTable = new LinkedHashMap<>();
        for (Place origin : columns) {
            for (Place place : catalog.family(origin)) {
                byTable.computeIfAbsent(place.table(), table -> new ArrayList<>())
                        .add(place.column());
            }
        }
        List<Dependent> indexes = new ArrayList<>();
        Set<List<Object>> changing = new HashSet<>();
        for (Map.Entry<Table, List<Column>> entry : byTable.entrySet()) {
            Table table = entry.getKey();
            entry.getValue().forEach(column -> changing.add(List.of(table.oid(), column.name())));
            List<Integer> numbers =
                    entry.getValue().stream().map(Column::number).toList();
            for (Link link : links("pg_class", table.oid(), numbers)) {
                if (link.kind().equals("INDEX")) {
                    indexes.add(define(Kind.INDEX, link.oid(), link.label()));
                } else {
                    visit(link, "a column of " + table + " that changes");
                }
            }
        }
        List<Dependent> foreignKeys = new ArrayList<>();
        for (ForeignKey key : catalog.foreignKeys()) {
            if (key.childColumns().stream().anyMatch(name -> changing.contains(List.<Object>of(key.child(), name)))
                    || key.parentColumns().stream()
                            .anyMatch(name -> changing.contains(List.<Object>of(key.parent(), name)))) {
                String label = "foreign key " + key.name() + " of " + catalog.table(key.child());
                foreignKeys.add(define(Kind.FOREIGN_KEY, key.oid(), label));
            }
        }
        return new Dependents(
                indexes,
                foreignKeys,
                Stream.concat(carriers.stream(), leaves.stream()).toList(),
                List.copyOf(problems));
    }

    private void visit(Link link, String used) throws SQLException {
        if (open.contains(link)) {
            problems.add("The " + link.label() + " depends on itself through " + used
                    + ". Drop one of them first, and create it again afterwards.");
        } else if (link.kind().equals("GENERATED")) {
            problems.add(
                    "The generated " + link.label() + " is computed from " + used
                            + ", which PostgreSQL cannot retype. Drop the generated column first, and add it again afterwards.");
        } else if (link.kind().equals("OTHER")) {
            problems.add("The " + link.label() + " depends on " + used
                    + ", and Firnid cannot rebuild it. Drop it first, and create it again afterwards.");
        } else if (seen.add(link)) {
            Kind kind = Kind.valueOf(link.kind());
            if (!kind.carriesOthers()) {
                leaves.add(define(kind, link.oid(), link.label()));
                return;
            }
            open.add(link);
            for (Link above : links(kind.catalog(), link.oid(), List.of())) {
                visit(above, "the " + link.label());
            }
            open.remove(link);
            carriers.addFirst(define(kind, link.oid(), link.label()));
        }
    }

    private List<Link> links(String catalogName, long oid, List<Integer> columns) throws SQLException {
        return database.list(
                DEPENDENTS,
                row -> new Link(row.getString("kind"), row.getLong("oid"), row.getString("label")),
                catalogName,
                oid,
                Catalog.array(columns));
    }

    private Dependent define(Kind kind, long oid, String label) throws SQLException {
        String query = Sql.resource(Catalog.class, kind.resource());
        Database.RowReader<Dependent> reader = row -> {
            List<String> putBack = new ArrayList<>(Database.strings(row, "put_back"));
            if (!putBack.isEmpty()) {
                Database.strings(row, "obstacles").forEach(text -> problems.add("The " + label + " " + text));
            }
            if (kind.carriesOthers()) {
                putBack.addAll(grants(kind, oid, label));
            }
            return new Dependent(
                    kind,
                    oid,
                    label,
                    row.getString("definition"),
                    Database.strings(row, "take_down"),
                    putBack,
                    Database.strings(row, "finish"));
        };
        return database.list(RIGHTS + query + ") defined", reader, kind.catalog(), oid, oid)
                .get(0);
    }

    /** A grant is made again by the role that made it, since only that role can revoke it. */
    private List<String> grants(Kind kind, long oid, String label) throws SQLException {
        String type = kind == Kind.VIEW ? "regclass" : "regprocedure";
        String name = database.text("SELECT ?::oid::" + type + "::text", oid);
        List<String> statements = new ArrayList<>();
        statements.add("CALL pg_temp.firnid_undo_default_grants(" + literal(name) + "::" + type + ")");
        Database.RowReader<String> reader = row -> {
            String grantor = row.getString("grantor");
            if (grantor == null) {
                return row.getString("statement");
            }
            if (!row.getBoolean("may")) {
                problems.add("The " + label + " carries a grant made by " + grantor
                        + ". Migrate as a member of that role, or let the owner make the grant.");
            }
            return Text.block(Text.fill("""
                    DECLARE
                      own_role text := current_setting('role');
                    BEGIN
                      SET LOCAL ROLE <grantor>;
                      <grant>;
                      PERFORM set_config('role', own_role, true);
                    END""", "grantor", grantor, "grant", row.getString("statement")));
        };
        statements.addAll(database.list(GRANTS, reader, kind.catalog(), oid));
        return statements;
    }
}
