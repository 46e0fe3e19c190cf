package io.firnid.migrations.internal.trial;

import static io.firnid.jdbc.internal.Sql.identifier;
import static io.firnid.jdbc.internal.Sql.literal;
import static io.firnid.migrations.internal.sql.SqlText.concat;
import static io.firnid.migrations.internal.sql.SqlText.join;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.sql.Template;
import io.firnid.migrations.internal.sql.Token;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Creates empty temporary tables that stand in for those of a simulated schema, and analyses SQL against them. They are
 * built from the catalog when SQL first names them, so the real tables are not locked. The caller rolls them back.
 */
final class StandIns {
    /** The server does not accept some SQL. Any other failure, such as a timeout, says nothing about the SQL. */
    static final class Rejected extends Exception {
        Rejected(String reason) {
            super(reason, null, false, false);
        }
    }

    /** What a statement does with keys, and the row that it yields. */
    record Analysis(KeyFlow flow, List<TracedValue> row) {}

    private record TryResult(@Nullable String refusal, List<String> result) {}

    private static final String NO_QUERY = "SELECT 1";

    private final Database database;
    private final TrialCatalog catalog;
    private final SimulatedSchema simulated;
    private final List<String> searchPath;
    private final Map<Table, TracedValue> rowsByTable = new HashMap<>();
    private final Map<Long, TracedValue> rows = new HashMap<>();
    private final Set<String> usedNames = new HashSet<>();
    private final Set<String> functions = new HashSet<>();
    private int serial;

    StandIns(Database database, TrialCatalog catalog, SimulatedSchema simulated, List<String> searchPath)
            throws SQLException {
        this.database = database;
        this.catalog = catalog;
        this.simulated = simulated;
        this.searchPath = searchPath;
        database.set(
                "search_path",
                "pg_catalog, pg_temp" + (searchPath.isEmpty() ? "" : ", ") + join(searchPath, Sql::identifier));
    }

    /** The SQL with stand-ins for its tables, and for the functions that return rows of a table which changes. */
    String bind(String sql) throws SQLException, Rejected {
        TokenSpan tokens = TokenSpan.of(sql);
        StringBuilder text = new StringBuilder();
        int done = 0;
        for (int i = 0; i < tokens.size(); i++) {
            Token first = tokens.at(i);
            boolean qualified = tokens.at(i + 1).is(".");
            Token last = tokens.at(qualified ? i + 2 : i);
            List<String> schemas = qualified ? List.of(first.name()) : searchPath;
            if (first.is("on")
                    && tokens.at(i - 1).is("conflict")
                    && tokens.at(i + 1).is("constraint")) {
                // A stand-in has no such constraint, and only planning would look for an index.
                text.append(sql, done, first.start()).append("((1))");
                i += 2;
                done = tokens.at(i).start() == 0 ? sql.length() : tokens.at(i).end();
                continue;
            }
            if (first.name().isEmpty() || tokens.at(i - 1).is(".")) {
                continue;
            }
            Optional<Table> table = simulated.relation(schemas, last.name());
            String name = "";
            if (tokens.at(qualified ? i + 3 : i + 1).is("(")
                    && !tokens.at(i - 1).is("into")
                    && createFunctionStandIns(schemas, last.name())) {
                name = "pg_temp." + identifier(last.name());
            } else if (table.isPresent()) {
                String standIn = row(table.get()).type();
                name = qualified ? standIn : "";
            } else if (qualified && simulated.relation(searchPath, first.name()).isPresent()) {
                row(simulated.relation(searchPath, first.name()).get());
            }
            if (!name.isEmpty()) {
                text.append(sql, done, first.start()).append(name);
                done = last.end();
            }
        }
        return text.append(sql, done, sql.length()).toString();
    }

    /** A row of the table's stand-in. That has the table's own name, unless the name means another table here. */
    TracedValue row(Table table) throws SQLException, Rejected {
        TracedValue row = rowsByTable.get(table);
        if (row == null) {
            boolean nameIsFree = !usedNames.contains(table.name())
                    && simulated
                            .relation(searchPath, table.name())
                            .orElse(table)
                            .equals(table);
            List<TracedValue> columns = simulated.columns(table);
            boolean keyed = !table.primaryKey().isEmpty()
                    && columns.stream().map(TracedValue::name).toList().containsAll(table.primaryKey());
            row = table(
                    nameIsFree ? table.name() : "firnid_" + ++serial,
                    table.label(),
                    columns,
                    keyed ? ", PRIMARY KEY (" + join(table.primaryKey(), Sql::identifier) + ")" : "");
            rowsByTable.put(table, row);
        }
        return row;
    }

    TracedValue table(String name, List<TracedValue> columns) throws SQLException, Rejected {
        return table(name, name, columns, "");
    }

    private TracedValue table(String name, String label, List<TracedValue> columns, String constraints)
            throws SQLException, Rejected {
        String type = "pg_temp." + identifier(name);
        TracedValue row = TracedValue.of("", type, label).with(columns);
        if (usedNames.add(name)) {
            String create = "CREATE TABLE " + type + " (" + definitions(columns) + constraints + ")";
            for (String oid : run(
                    create,
                    "SELECT unnest(ARRAY[oid, reltype]) FROM pg_class WHERE oid = " + literal(type) + "::regclass",
                    true)) {
                rows.put(Long.parseLong(oid), row);
            }
        }
        return row;
    }

    /** A record with these fields. */
    TracedValue record(List<TracedValue> fields) throws SQLException, Rejected {
        return table("firnid_" + ++serial, fields);
    }

    /** A value of a type, with its fields if it is a row; empty for a pseudo-type or an unknown one. */
    Optional<TracedValue> typed(String type) throws SQLException, Rejected {
        String bound = bind(type);
        TokenSpan name = TokenSpan.of(bound);
        String full = name.size() == 1 ? "pg_temp." + identifier(name.at(0).name()) : bound;
        Optional<TracedValue> standIn =
                rows.values().stream().filter(row -> row.type().equals(full)).findFirst();
        if (standIn.isPresent()) {
            return standIn;
        }
        List<String> cacheKey = concat(searchPath, List.of(bound));
        List<TracedValue> parts = catalog.types().get(cacheKey);
        if (parts == null) {
            parts = describe("", bound);
            if (name.tokens().stream().noneMatch(token -> usedNames.contains(token.name()))) {
                catalog.types().put(cacheKey, parts);
            }
        }
        List<TracedValue> fields = parts.stream().skip(1).toList();
        return parts.stream().findFirst().map(base -> (base.isNarrow() ? base : base.typed(bound)).with(fields));
    }

    /** The columns that a list in {@code CREATE TABLE} defines. */
    List<TracedValue> columns(String list) throws SQLException, Rejected {
        String create = requireSingleStatement("CREATE TABLE pg_temp.firnid_listed " + bind(list));
        List<TracedValue> parts = describe(create, "pg_temp.firnid_listed");
        return parts.subList(1, parts.size());
    }

    /**
     * Analyses a statement as the body of a function, which the server neither plans nor runs.
     *
     * @param name the function's, by which the statement may qualify its parameters
     */
    Analysis analyse(
            String sql, String name, List<TracedValue> parameters, Map<Long, TracedValue> results, String destination)
            throws SQLException, Rejected {
        String function = functions.contains(name) ? "firnid_trial" : name;
        String create = requireSingleStatement(Template.of(
                                "CREATE FUNCTION pg_temp.<name>(<parameters>) RETURNS void LANGUAGE sql BEGIN ATOMIC <statement>")
                        .with("name", identifier(function))
                        .with("parameters", definitions(parameters))
                        .with("statement", bind(sql))
                        .fill())
                + "; END";
        QueryNode tree = QueryNode.parse(run(
                        create,
                        "SELECT prosqlbody::text FROM pg_proc WHERE pronamespace = pg_my_temp_schema() AND prosqlbody IS NOT NULL AND proname = "
                                + literal(function),
                        false)
                .get(0));
        if (tree.items.isEmpty()) {
            throw new Rejected("it is nested too deeply");
        }
        QueryTracer tracer = new QueryTracer(
                catalog.names(), oid -> rows.getOrDefault(oid, TracedValue.UNKNOWN), results, parameters);
        return new Analysis(tracer.flow, tracer.trace(tree, destination).fields());
    }

    /** Runs a definition that the server has printed, and undoes it. */
    void attempt(String definition) throws SQLException, Rejected {
        run(bind(definition), NO_QUERY, false);
    }

    /** By line, the errors that {@code plpgsql_check} finds in a copy of a function; none where it is not installed. */
    List<Map.Entry<Integer, String>> runPlpgsqlCheck(RoutineDefinition function, String table)
            throws SQLException, Rejected {
        if (catalog.plpgsqlCheckSchema().isEmpty() || function.isSql()) {
            return List.of();
        }
        String create = createCopySql(function, "firnid_checked", "plpgsql", bind(function.source()));
        String errors = Template.of(
                        "SELECT coalesce(lineno, 1) || ' ' || message FROM <schema>.plpgsql_check_function_tb('pg_temp.firnid_checked'::regproc::regprocedure, <table>::regclass, fatal_errors => false) WHERE level = 'error'")
                .with("schema", catalog.plpgsqlCheckSchema().get())
                .with("table", literal(table))
                .fill();
        // It plans the statements, and planning calls the functions that claim to be immutable.
        return run(create + "; SET LOCAL transaction_read_only = on", errors, false).stream()
                .map(error -> error.split(" ", 2))
                .map(error -> Map.entry(Integer.valueOf(error[0]), error[1]))
                .toList();
    }

    /** Makes stand-ins for the functions of a name, if one of them takes or returns rows of a table that changes. */
    private boolean createFunctionStandIns(List<String> schemas, String name) throws SQLException, Rejected {
        List<RoutineDefinition> overloads = simulated.schema.routines(name).stream()
                .filter(routine -> schemas.contains(routine.schema()))
                .flatMap(routine -> Optional.ofNullable(catalog.functions().get(routine.oid())).stream())
                .toList();
        Set<String> rowTypes = new HashSet<>();
        overloads.forEach(function -> {
            rowTypes.add(function.resultType());
            function.parameters().forEach(parameter -> rowTypes.add(parameter.type()));
        });
        if (rowTypes.stream()
                .map(TokenSpan::of)
                .noneMatch(type -> simulated
                        .relation(List.of(type.at(0).name()), type.at(2).name())
                        .isPresent())) {
            return false;
        }
        for (RoutineDefinition function : functions.add(name) ? overloads : List.<RoutineDefinition>of()) {
            run(createCopySql(function, name, "sql", ""), NO_QUERY, true);
        }
        return true;
    }

    private String createCopySql(RoutineDefinition function, String name, String language, String source)
            throws SQLException, Rejected {
        String returns = function.returns();
        return Template.of("CREATE <kind> pg_temp.<name>(<arguments>) <returns> LANGUAGE <language> AS <source>")
                .with("kind", returns == null ? "PROCEDURE" : "FUNCTION")
                .with("name", identifier(name))
                .with("arguments", bind(function.arguments()))
                .with("returns", returns == null ? "" : "RETURNS " + bind(returns))
                .with("language", language)
                .with("source", literal(source))
                .fill();
    }

    private List<TracedValue> describe(String command, String type) throws SQLException, Rejected {
        List<String> texts = run(
                command,
                Template.of(TrialCatalog.script("type"))
                        .with("type", literal(type))
                        .fill(),
                false);
        return IntStream.range(0, texts.size() / 2)
                .mapToObj(i -> TracedValue.of(texts.get(2 * i), texts.get(2 * i + 1), type + "." + texts.get(2 * i)))
                .toList();
    }

    /** A list of names and types. A name that is missing or repeated is replaced by a generated one. */
    private static String definitions(List<TracedValue> values) {
        Set<String> names = new HashSet<>(Set.of(""));
        List<String> definitions = new ArrayList<>();
        for (TracedValue value : values) {
            definitions.add(identifier(names.add(value.name()) ? value.name() : "firnid_" + definitions.size()) + " "
                    + value.type());
        }
        return String.join(", ", definitions);
    }

    /** The user's text must stay inside the one statement that is built around it. */
    private static String requireSingleStatement(String statement) throws Rejected {
        TokenSpan tokens = TokenSpan.of(statement + ";");
        if (tokens.find(";") != tokens.size() - 1) {
            throw new Rejected("it is not one whole statement");
        }
        return statement;
    }

    private List<String> run(String command, String query, boolean keep) throws SQLException, Rejected {
        TryResult outcome = database.list(
                        "SELECT refusal, coalesce(result, '{}') FROM pg_temp.firnid_try(?, ?, ?)",
                        row -> new TryResult(row.getString(1), TrialCatalog.texts(row, 2)),
                        command,
                        query,
                        keep)
                .get(0);
        if (outcome.refusal() != null) {
            throw new Rejected(outcome.refusal().replaceAll("pg_temp(?:_\\d+)?\\.", ""));
        }
        return outcome.result();
    }
}
