package io.firnid.migrations.internal.trial;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.schema.Routine;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.SchemaReader;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.sql.Database;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the trial needs to know besides the snapshot.
 *
 * @param plpgsqlCheckSchema the schema of the {@code plpgsql_check} extension, as SQL
 * @param types the types that have been looked up so far, by search path and name
 */
record TrialCatalog(
        CatalogNames names,
        Map<Long, RoutineDefinition> functions,
        List<RoutineDefinition.TriggerBinding> triggers,
        Optional<String> plpgsqlCheckSchema,
        Map<List<String>, List<TracedValue>> types) {
    static TrialCatalog read(Database database, Schema schema) throws SQLException {
        Map<String, Map<Long, String>> names = new HashMap<>();
        database.list(
                script("names"),
                row -> names.computeIfAbsent(row.getString(1), absent -> new HashMap<>())
                        .put(row.getLong(2), row.getString(3)));
        Map<Long, Routine> routines = schema.parts().routines().stream()
                .filter(routine -> !routine.name().startsWith("firnid_"))
                .collect(toMap(Routine::oid, routine -> routine));
        return new TrialCatalog(
                new CatalogNames(
                        requireNonNull(names.get("t")), requireNonNull(names.get("o")), requireNonNull(names.get("f"))),
                database
                        .list(
                                script("functions"),
                                row -> function(requireNonNull(routines.get(row.getLong(1))), row),
                                SchemaReader.array(routines.keySet()))
                        .stream()
                        .collect(toMap(function -> function.routine().oid(), function -> function)),
                database.list(
                        script("triggers"),
                        row -> new RoutineDefinition.TriggerBinding(
                                row.getLong(1), row.getLong(2), row.getString(3), texts(row, 4), texts(row, 5)),
                        SchemaReader.array(
                                schema.parts().tables().stream().map(Table::oid).toList())),
                database
                        .texts("SELECT extnamespace::regnamespace FROM pg_extension WHERE extname = 'plpgsql_check'")
                        .stream()
                        .findFirst(),
                new HashMap<>());
    }

    static String script(String name) {
        return Sql.resource(TrialCatalog.class, name + ".sql");
    }

    private static RoutineDefinition function(Routine routine, ResultSet row) throws SQLException {
        List<String> names = texts(row, 8);
        List<String> modes = texts(row, 9);
        List<RoutineDefinition.Parameter> parameters = new ArrayList<>();
        for (String type : texts(row, 10)) {
            int i = parameters.size();
            parameters.add(new RoutineDefinition.Parameter(
                    i < names.size() && !names.get(i).isEmpty() ? names.get(i) : "$" + (i + 1),
                    modes.isEmpty() ? "i" : modes.get(i),
                    type));
        }
        return new RoutineDefinition(
                routine,
                row.getString(2),
                row.getString(3),
                row.getString(4),
                row.getString(5),
                row.getString(6),
                row.getLong(7),
                parameters);
    }

    static List<String> texts(ResultSet row, int column) throws SQLException {
        return List.of((String[]) row.getArray(column).getArray());
    }
}
