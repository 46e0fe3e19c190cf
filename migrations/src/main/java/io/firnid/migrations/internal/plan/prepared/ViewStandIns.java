package io.firnid.migrations.internal.plan.prepared;

import static io.firnid.jdbc.internal.Sql.identifier;
import static io.firnid.jdbc.internal.Sql.literal;
import static io.firnid.migrations.internal.sql.SqlText.concat;

import io.firnid.migrations.internal.plan.Ddl;
import io.firnid.migrations.internal.plan.PlanStep;
import io.firnid.migrations.internal.plan.Rebuild;
import io.firnid.migrations.internal.schema.Definition;
import io.firnid.migrations.internal.schema.Dependents;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.sql.SqlText;
import io.firnid.migrations.internal.sql.Template;
import io.firnid.migrations.internal.state.RunState;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Keeps materialised views readable while they are refreshed after a swap. Each, and each view over one, is parked under
 * another name, and a plain view of the same query answers in its place.
 */
record ViewStandIns(Schema schema, RunState state, Dependents dependents) {
    /** The statements for the end of the swap, when all the views are back and the materialised ones are empty. */
    List<String> replaceWithPlainViews() {
        Set<Long> affected = new HashSet<>();
        List<String> sql = new ArrayList<>();
        for (Definition view : dependents.views()) {
            Table table = schema.table(view.oid());
            if (view.refreshed()
                    || (affected.contains(view.oid()) && table.kind().equals("v"))) {
                schema.dependencies(view.oid(), false).forEach(user -> affected.add(user.oid()));
                String parked = "firnid_parked_" + view.oid() + "_" + state.nameSuffix();
                sql.add(table.alter("RENAME TO " + parked));
                sql.add(SqlText.dynamic(Template.of(
                                "(SELECT <create> || CASE relkind WHEN 'v' THEN coalesce(' WITH (' || array_to_string(reloptions, ', ') || ')', '') ELSE '' END || <query> FROM pg_class WHERE oid = <parked>::regclass)")
                        .with("create", literal("CREATE VIEW " + table.sql()))
                        .with("query", literal(" AS " + view.text()))
                        .with("parked", literal(table.inSameSchema(parked)))
                        .fill()));
                sql.add(Ddl.revokeDefaults(table.sql()));
                sql.add(table.alter("OWNER TO " + schema.facts(table).owner()));
                sql.add(SqlText.dynamic(Template.of("""
                        (SELECT string_agg(format('GRANT SELECT%s ON %s TO %s', ' (' || quote_ident(name) || ')', <view>, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END), ';')
                         FROM (SELECT NULL, relacl FROM pg_class WHERE oid = <parked>::regclass UNION ALL SELECT attname::text, attacl FROM pg_attribute WHERE attrelid = <parked>::regclass) lists(name, acl),
                           aclexplode(nullif(acl, '{}')) WHERE privilege_type = 'SELECT')""")
                        .with("view", literal(table.sql()))
                        .with("parked", literal(table.inSameSchema(parked)))
                        .fill()));
                String row = "%09d".formatted(sql.size());
                sql.add(state.put(
                        RunState.PARKED, row, Map.of("schema", table.schema(), "table", parked, "name", table.name())));
                if (view.refreshed()) {
                    sql.add(state.put(
                            RunState.REFRESH,
                            row,
                            Map.of("schema", table.schema(), "table", parked, "name", table.name())));
                }
            }
        }
        return sql;
    }

    /** Refreshes the materialised views, then gives all their names back. */
    static List<PlanStep> finish(Schema schema, RunState state) {
        List<PlanStep> steps = new ArrayList<>();
        state.entries(RunState.REFRESH)
                .forEach((row, entry) -> entry.table(schema)
                        .ifPresent(view -> steps.add(PlanStep.of(
                                "Refresh " + entry.find("name").orElse(view.label()),
                                SqlText.block(Template.of(
                                                "BEGIN\n  <refresh>;\nEXCEPTION WHEN data_exception OR integrity_constraint_violation THEN\n"
                                                        + "  RAISE '%. Give the view up with DROP MATERIALIZED VIEW %, and after the next run create it anew with a query that suits the new keys', SQLERRM, <name>;\nEND")
                                        .with("refresh", String.join(";\n  ", Rebuild.refresh(view)))
                                        .with("name", literal(view.label()))
                                        .fill()),
                                state.remove(RunState.REFRESH, row)))));
        List<String> drops = new ArrayList<>();
        List<String> renames = new ArrayList<>();
        state.entries(RunState.PARKED).forEach((row, entry) -> {
            Optional<Table> standIn = schema.exactly(entry.text("schema"), entry.text("name"));
            standIn.filter(view -> view.kind().equals("v")).ifPresent(view -> drops.add(0, "DROP VIEW " + view.sql()));
            entry.table(schema)
                    .ifPresent(view -> renames.add(view.alter("RENAME TO " + identifier(entry.text("name")))));
            renames.add(state.remove(RunState.PARKED, row));
        });
        steps.add(PlanStep.locked("Put the materialised views in their places", List.of(), concat(drops, renames)));
        return PlanStep.nonEmpty(steps);
    }
}
