package io.firnid.migrations.internal.online;

import static io.firnid.jdbc.internal.Sql.identifier;
import static java.util.Objects.requireNonNull;

import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.report.SqlStep;
import io.firnid.migrations.internal.scope.Installation;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Plans the expand phase. Its order matters: the defaults close the set of legacy rows before the map is made of it. */
record Expansion(Catalog catalog, Changeover change) {
    private static final String COLUMN_GRANTS = """
            SELECT format('GRANT %s (%I) ON %s TO %s%s', g.privilege_type, ?::text, a.attrelid::regclass,
                          CASE g.grantee WHEN 0 THEN 'PUBLIC' ELSE g.grantee::regrole::text END,
                          CASE WHEN g.is_grantable THEN ' WITH GRANT OPTION' END)
            FROM pg_attribute a, aclexplode(a.attacl) g WHERE a.attrelid = ?::oid AND a.attnum = ?::int
            UNION ALL
            SELECT format('COMMENT ON COLUMN %s.%I IS %L', objoid::regclass, ?::text, description) FROM pg_description
            WHERE classoid = 'pg_class'::regclass AND objoid = ?::oid AND objsubid = ?::int""";

    private static final String SOLE_OWNER = """
            SELECT min(relowner::regrole::text) FROM pg_class WHERE oid = ANY (?::oid[])
            HAVING count(DISTINCT relowner) = 1
               AND bool_and(NOT relforcerowsecurity AND has_schema_privilege(relowner, relnamespace, 'CREATE'))""";

    /** Stores the migration. Nothing of the user's is touched before this. */
    Action begin() throws SQLException {
        long rows = 0;
        for (Table table : change.tables()) {
            rows += catalog.rows(table);
        }
        List<String> sql = new ArrayList<>();
        if (!change.keys().isEmpty()) {
            sql.add(Installation.statement());
            sql.add(change.space().useLayout());
        }
        sql.addAll(change.state().create(change, rows));
        sql.addAll(own("TABLE " + change.state().sql()));
        return new Action.Patient(new SqlStep("Record the migration", sql));
    }

    /** Plans what is missing. Each table without a map needs the query of its old and new keys. */
    List<Action> plan(Map<Table, String> numberings) throws SQLException {
        List<Action> actions = new ArrayList<>();
        for (Table table : change.tables()) {
            List<String> sql = columns(table);
            if (!sql.isEmpty()) {
                actions.add(Action.brief("Add the new columns of " + table, List.of(table), sql));
            }
        }
        for (Key key : change.keys()) {
            if (catalog.exactly(key.table().schema(), key.map()).isEmpty()) {
                List<String> sql = new ArrayList<>(List.of(
                        "CREATE TABLE " + key.mapSql() + " AS\n" + requireNonNull(numberings.get(key.table())),
                        "ALTER TABLE " + key.mapSql() + " ADD PRIMARY KEY (old_key)",
                        "ANALYZE " + key.mapSql()));
                sql.addAll(own("TABLE " + key.mapSql()));
                sql.addAll(vacant(key));
                actions.add(new Action.Patient(new SqlStep("Number the rows of " + key.table(), sql)));
            }
        }
        for (Table table : change.tables()) {
            SyncTriggers triggers = new SyncTriggers(change, table);
            if (!change.pairs(table).isEmpty() && !triggers.exist(catalog.database())) {
                List<String> sql = triggers.create(catalog);
                sql.addAll(own("FUNCTION " + triggers.function() + "()"));
                sql.addAll(QuietTriggers.silence(catalog.database(), table));
                actions.add(Action.brief("Keep the old and new columns of " + table + " in step", List.of(table), sql));
            }
        }
        return actions;
    }

    private List<String> vacant(Key key) throws SQLException {
        if (Mending.outliving(catalog, change, key).isEmpty()) {
            return List.of();
        }
        String table = Mending.vacant(change, key);
        List<String> sql = new ArrayList<>(List.of(
                "CREATE TABLE " + table + " (old_key bigint, new_key bigint)",
                "CREATE INDEX ON " + table + " (old_key)",
                "CREATE INDEX ON " + table + " (new_key)"));
        sql.addAll(own("TABLE " + table));
        return sql;
    }

    /** A volatile default in ADD COLUMN itself would rewrite the table. */
    private List<String> columns(Table table) throws SQLException {
        List<String> sql = new ArrayList<>();
        for (Pair pair : change.pairs(table)) {
            if (!pair.added()) {
                int number = pair.old().column().number();
                sql.add(Changeover.alter(table, "ADD COLUMN " + pair.newSql() + " bigint"));
                sql.addAll(catalog.database()
                        .texts(COLUMN_GRANTS, pair.name(), table.oid(), number, pair.name(), table.oid(), number));
            }
        }
        change.key(table)
                .map(Key::pair)
                .filter(key -> !key.added())
                .ifPresent(key -> sql.add(Changeover.alter(
                        table,
                        "ALTER COLUMN " + key.newSql() + " SET DEFAULT "
                                + change.space().columnDefault())));
        change.publicId(table).filter(name -> table.column(name).isEmpty()).ifPresent(name -> {
            sql.add(Changeover.alter(table, "ADD COLUMN " + identifier(name) + " uuid"));
            sql.add(Changeover.alter(table, "ALTER COLUMN " + identifier(name) + " SET DEFAULT gen_random_uuid()"));
        });
        return sql;
    }

    /** What the migration makes goes to the tables' owner, so that one role may start it and another carry on. */
    private List<String> own(String object) throws SQLException {
        String tables = Catalog.array(change.tables().stream().map(Table::oid).toList());
        return catalog.database().texts(SOLE_OWNER, tables).stream()
                .map(owner -> "ALTER " + object + " OWNER TO " + owner)
                .toList();
    }
}
