package io.firnid.migrations.internal.trial;

import static io.firnid.jdbc.internal.Sql.identifier;
import static io.firnid.jdbc.internal.Sql.literal;
import static io.firnid.migrations.internal.sql.Text.join;
import static io.firnid.migrations.internal.sql.Text.template;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.sql.Text;
import io.firnid.migrations.internal.sql.Token;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Empty temporary tables of one shape, made as SQL names them, and that SQL's analysis against them. They are built from
 * the catalog, so the real tables are not locked. The caller rolls them back.
 */
final class StandIns {
    /** That the server does not accept some SQL. Any other failure, such as a timeout, says nothing about the SQL. */
    static final class Rejected extends Exception {
        Rejected(String reason) {
            super(reason, null, false, false);
        }
    }

    /** What a statement does with keys, and the row that it yields. */
    record Analysis(Flow flow, List<Value> row) {}

    private final Database database;
    private final Catalog catalog;
    private final Shape shape;
    private final List<String> path;
    private final Map<Table, Value> made = new HashMap<>();
    private final Map<Long, Value> rows = new HashMap<>();
    private final Set<String> taken = new HashSet<>();
    private final Set<String> functions = new HashSet<>();
    private int serial;

    StandIns(Database database, Catalog catalog, Shape shape, List<String> path) throws SQLException {
        this.database = database;
        this.catalog = catalog;
        this.shape = shape;
        this.path = path;
        database.set("search_path", "pg_catalog, pg_temp" + (path.isEmpty() ? "" : ", ") + join(path, Sql::identifier));
    }

    /** The SQL with stand-ins for its tables, and for the functions that return rows of a table which changes. */
    String bind(String sql) throws SQLException, Rejected {
        Span tokens = Span.of(sql);
        StringBuilder text = new StringBuilder();
        int done = 0;
        for (int i = 0; i < tokens.size(); i++) {
            Token first = tokens.at(i);
            boolean qualified = tokens.at(i + 1).is(".");
            Token last = tokens.at(qualified ? i + 2 : i);
            List<String> schemas = qualified ? List.of(first.name()) : path;
            if (first.name().isEmpty() || tokens.at(i - 1).is(".")) {
                continue;
            }
            Optional<Table> table = shape.relation(schemas, last.name());
            String name = "";
            if (tokens.at(qualified ? i + 3 : i + 1).is("(")
                    && !tokens.at(i - 1).is("into")
                    && function(schemas, last.name())) {
                name = "pg_temp." + identifier(last.name());
            } else if (table.isPresent()) {
                String standIn = row(table.get()).type();
                name = qualified ? standIn : "";
            } else if (qualified && shape.relation(path, first.name()).isPresent()) {
                row(shape.relation(path, first.name()).get());
            }
            if (!name.isEmpty()) {
                text.append(sql, done, first.start()).append(name);
                done = last.end();
            }
        }
        return text.append(sql, done, sql.length()).toString();
    }

    /** A row of the table's stand-in. That has the table's own name, unless the name means another table here. */
    Value row(Table table) throws SQLException, Rejected {
        Value row = made.get(table);
        if (row == null) {
            boolean free = !taken.contains(table.name())
                    && shape.relation(path, table.name()).orElse(table).equals(table);
            List<Value> columns = shape.columns(table);
            boolean keyed = !table.primaryKey().isEmpty()
                    && columns.stream().map(Value::name).toList().containsAll(table.primaryKey());
            row = table(
                    free ? table.name() : "firnid_" + ++serial,
                    columns,
                    keyed ? ", PRIMARY KEY (" + join(table.primaryKey(), Sql::identifier) + ")" : "");
            made.put(table, row);
        }
        return row;
    }

    Value table(String name, List<Value> columns, String constraints) throws SQLException, Rejected {
        String type = "pg_temp." + identifier(name);
        Value row = Value.of("", type, "").with(columns);
        if (taken.add(name)) {
            String create = "CREATE TABLE " + type + " (" + definitions(columns) + constraints + ")";
            judged(() -> database.atomically(() -> database.execute(create)));
            for (String oid : database.texts(
                    "SELECT unnest(ARRAY[oid, reltype]) FROM pg_class WHERE oid = to_regclass(?)", type)) {
                rows.put(Long.parseLong(oid), row);
            }
        }
        return row;
    }

    /** A record with these fields. */
    Value record(List<Value> fields) throws SQLException, Rejected {
        return table("firnid_" + ++serial, fields, "");
    }

    /** A value of a type, with its fields if it is a row; empty for a pseudo-type or an unknown one. */
    Optional<Value> typed(String type) throws SQLException, Rejected {
        String bound = bind(type);
        Span name = Span.of(bound);
        String full = name.size() == 1 ? "pg_temp." + identifier(name.at(0).name()) : bound;
        Optional<Value> standIn =
                rows.values().stream().filter(row -> row.type().equals(full)).findFirst();
        if (standIn.isPresent()) {
            return standIn;
        }
        List<Value> parts = describe(bound);
        return parts.stream()
                .findFirst()
                .map(base -> (base.isNarrow() ? base : base.typed(bound)).with(parts.subList(1, parts.size())));
    }

    /** The columns that a list in {@code CREATE TABLE} defines. */
    List<Value> columns(String list) throws SQLException, Rejected {
        String create = single("CREATE TABLE pg_temp.firnid_listed " + bind(list));
        List<Value> parts = judged(() -> database.leavingNoTrace(() -> {
            database.execute(Text.dynamic(literal(create)));
            return parts("pg_temp.firnid_listed");
        }));
        return parts.subList(1, parts.size());
    }

    /**
     * Analyses a statement as the body of a function, which the server neither plans nor runs.
     *
     * @param name the function's, by which the statement may qualify its parameters
     */
    Analysis analyse(String sql, String name, List<Value> parameters, Map<Long, Value> results, String destination)
            throws SQLException, Rejected {
        String function = functions.contains(name) ? "firnid_trial" : name;
        String create = single(template(
                        "CREATE FUNCTION pg_temp.<name>(<parameters>) RETURNS void LANGUAGE sql BEGIN ATOMIC <statement>",
                        identifier(function),
                        definitions(parameters),
                        bind(sql)))
                + "; END";
        Node tree = Node.parse(judged(() -> database.leavingNoTrace(() -> {
            database.execute(Text.dynamic(literal(create)));
            return database.text(
                    "SELECT prosqlbody FROM pg_proc WHERE proname = ?::name AND pronamespace = pg_my_temp_schema() AND prosqlbody IS NOT NULL",
                    function);
        })));
        if (tree.items.isEmpty()) {
            throw new Rejected("it is nested too deeply");
        }
        Flow flow = new Flow(catalog.names(), oid -> rows.getOrDefault(oid, Value.UNKNOWN), results, parameters);
        return new Analysis(flow, flow.follow(tree, destination).fields());
    }

    /** Runs a definition that the server has spelt, and undoes it. */
    void attempt(String definition) throws SQLException, Rejected {
        String bound = bind(definition);
        judged(() -> database.leavingNoTrace(() -> database.execute(Text.dynamic(literal(bound)))));
    }

    /** By line, the errors that {@code plpgsql_check} finds in a copy of a function; none where it is not installed. */
    List<Map.Entry<Integer, String>> check(Callable callable, String table) throws SQLException, Rejected {
        if (catalog.checker().isEmpty() || callable.isSql()) {
            return List.of();
        }
        String create = copy(callable, "firnid_checked", "plpgsql", bind(callable.source()));
        return judged(() -> database.leavingNoTrace(() -> {
            database.execute(Text.dynamic(literal(create)));
            return database.list(
                    "SELECT lineno, message FROM " + catalog.checker().get()
                            + ".plpgsql_check_function_tb('pg_temp.firnid_checked'::regproc::regprocedure, ?::regclass, fatal_errors => false)"
                            + " WHERE level = 'error'",
                    row -> Map.entry(row.getInt(1), row.getString(2)),
                    table);
        }));
    }

    /** Makes stand-ins for the functions of a name, if one of them takes or returns rows of a table that changes. */
    private boolean function(List<String> schemas, String name) throws SQLException, Rejected {
        List<Callable> overloads = shape.schema.routines(name).stream()
                .filter(routine -> schemas.contains(routine.schema()))
                .flatMap(routine -> Optional.ofNullable(catalog.callables().get(routine.oid())).stream())
                .toList();
        Set<String> rowTypes = new HashSet<>();
        overloads.forEach(callable -> {
            rowTypes.add(callable.resultType());
            callable.parameters().forEach(parameter -> rowTypes.add(parameter.type()));
        });
        if (rowTypes.stream()
                .map(Span::of)
                .noneMatch(type -> shape.relation(
                                List.of(type.at(0).name()), type.at(2).name())
                        .isPresent())) {
            return false;
        }
        for (Callable callable : functions.add(name) ? overloads : List.<Callable>of()) {
            String create = copy(callable, name, "sql", "");
            judged(() -> database.atomically(() -> database.execute(Text.dynamic(literal(create)))));
        }
        return true;
    }

    private String copy(Callable callable, String name, String language, String source) throws SQLException, Rejected {
        String returns = callable.returns();
        return template(
                "CREATE <kind> pg_temp.<name>(<arguments>) <returns> LANGUAGE <language> AS <source>",
                returns == null ? "PROCEDURE" : "FUNCTION",
                identifier(name),
                bind(callable.arguments()),
                returns == null ? "" : "RETURNS " + bind(returns),
                language,
                literal(source));
    }

    private List<Value> describe(String type) throws SQLException, Rejected {
        return judged(() -> database.leavingNoTrace(() -> parts(type)));
    }

    private List<Value> parts(String type) throws SQLException {
        return database.list(
                Catalog.script("type"),
                row -> Value.of(row.getString(1), row.getString(2), type + "." + row.getString(1)),
                type);
    }

    /** Names and types. A name that is missing or repeated gives way to one of Firnid's. */
    private static String definitions(List<Value> values) {
        Set<String> names = new HashSet<>(Set.of(""));
        List<String> definitions = new ArrayList<>();
        for (Value value : values) {
            definitions.add(identifier(names.add(value.name()) ? value.name() : "firnid_" + definitions.size()) + " "
                    + value.type());
        }
        return String.join(", ", definitions);
    }

    /** The user's text must stay inside the one statement that is built around it. */
    private static String single(String statement) throws Rejected {
        Span tokens = Span.of(statement + ";");
        if (tokens.find(";") != tokens.size() - 1) {
            throw new Rejected("it is not one whole statement");
        }
        return statement;
    }

    private static <T> T judged(Database.Work<T> work) throws SQLException, Rejected {
        try {
            return work.run();
        } catch (SQLException e) {
            if (String.valueOf(e.getSQLState()).matches("(?:42|22|0A|3F|54|P0)...")) {
                throw new Rejected(Database.reason(e).replaceAll("pg_temp(?:_\\d+)?\\.", ""));
            }
            throw e;
        }
    }
}
