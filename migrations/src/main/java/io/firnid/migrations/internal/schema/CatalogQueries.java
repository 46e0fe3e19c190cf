package io.firnid.migrations.internal.schema;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.internal.sql.Template;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.sql.SQLException;
import java.util.List;

/** Runs a catalog query that lies beside this class, and makes a record of each row, column by component. */
record CatalogQueries(Database database) {
    /** SQL that is true of a {@code pg_namespace} row, called {@code n}, that holds the user's objects. */
    static final String USER_SCHEMA = "n.nspname !~ '^pg_' AND n.nspname NOT IN ('information_schema', 'firnid')";

    /** The kind of membership that lets a role become another, or give it an object. */
    static final String MAY_SET_ROLE =
            "CASE WHEN current_setting('server_version_num')::int >= 160000 THEN 'SET' ELSE 'MEMBER' END";

    static String script(String name) {
        return script(name, "true");
    }

    /** @param scope SQL that is true of the objects to read */
    static String script(String name, String scope) {
        return Template.of(Sql.resource(CatalogQueries.class, name + ".sql"))
                .with("user_schema", USER_SCHEMA)
                .with("may_set_role", MAY_SET_ROLE)
                .with("stamps", TableStorage.STAMPS)
                .with("scope", scope)
                .fill();
    }

    <R extends Record> List<R> read(Class<R> type, String script, Object... parameters) throws SQLException {
        return query(type, script(script), parameters);
    }

    <R extends Record> List<R> query(Class<R> type, String sql, Object... parameters) throws SQLException {
        RecordComponent[] components = type.getRecordComponents();
        Constructor<?> constructor = type.getDeclaredConstructors()[0];
        constructor.setAccessible(true);
        return database.list(
                sql,
                row -> {
                    Object[] values = new Object[components.length];
                    for (int i = 0; i < values.length; i++) {
                        Object value = row.getObject(i + 1);
                        if (components[i].getType() == List.class) {
                            value = value == null
                                    ? List.of()
                                    : List.of((Object[]) row.getArray(i + 1).getArray());
                        }
                        values[i] = value;
                    }
                    try {
                        return type.cast(constructor.newInstance(values));
                    } catch (ReflectiveOperationException e) {
                        throw new IllegalStateException(e);
                    }
                },
                parameters);
    }
}
