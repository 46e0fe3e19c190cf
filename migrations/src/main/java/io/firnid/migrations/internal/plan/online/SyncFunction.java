package io.firnid.migrations.internal.plan.online;

import static io.firnid.jdbc.internal.Sql.identifier;
import static java.util.stream.Collectors.toSet;

import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.plan.live.Phases;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.Trigger;
import io.firnid.migrations.internal.sql.Definitions;
import io.firnid.migrations.internal.sql.SqlText;
import io.firnid.migrations.internal.sql.Template;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The function that keeps a table's helper columns in step, and the triggers that call it.
 * It runs as its owner, since a writer may not be allowed to read a parent or a map.
 */
record SyncFunction(HelperObjects helpers, Table table, String body, List<SyncTrigger> calls) {
    /** A trigger: its name, what stands before and after its table, and the argument that it passes. */
    record SyncTrigger(String name, String events, String timing, String job) {
        static SyncTrigger of(String name, String events, String job) {
            return new SyncTrigger(name, events, "FOR EACH ROW", job);
        }
    }

    /** The statements that install them, or replace them if they are not as they should be. */
    List<String> ensure() {
        Schema schema = helpers.schema();
        String name = helpers.state().function(table.name());
        Set<String> wanted = calls.stream().map(SyncTrigger::name).collect(toSet());
        boolean current = schema.routines(name).stream()
                        .anyMatch(routine ->
                                routine.schema().equals(table.schema()) && Definitions.alike(routine.source(), body))
                && schema.family(table).stream()
                        .allMatch(member -> schema.triggers(member).stream()
                                .filter(trigger -> trigger.functionName().equals(name)
                                        && trigger.state()
                                                .equals(trigger.definition().contains(" BEFORE TRUNCATE ") ? "O" : "A"))
                                .map(Trigger::name)
                                .collect(toSet())
                                .equals(wanted));
        if (current) {
            return List.of();
        }
        String function = table.inSameSchema(name);
        List<String> sql = new ArrayList<>(dropAll(schema, table));
        sql.addAll(List.of(
                drop(function),
                "CREATE FUNCTION " + function + "() RETURNS trigger LANGUAGE plpgsql\n"
                        + "SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET row_security = off AS "
                        + SqlText.quoted(body)));
        sql.addAll(Phases.ownFunction(helpers, function + "()"));
        for (SyncTrigger call : calls) {
            sql.add(Template.of(
                            "CREATE TRIGGER <name> <events> ON <table>\n<timing> EXECUTE FUNCTION <function>('<job>')")
                    .with("name", identifier(call.name()))
                    .with("events", call.events())
                    .with("table", table.sql())
                    .with("timing", call.timing())
                    .with("function", function)
                    .with("job", call.job())
                    .fill());
            if (!call.timing().isEmpty()) {
                // Also for a writer with session_replication_role = replica.
                sql.add(table.alter("ENABLE ALWAYS TRIGGER " + identifier(call.name())));
            }
        }
        return sql;
    }

    /** Drops the functions behind a table's triggers, which have other names if it was renamed or moved. */
    static List<String> dropAll(Schema schema, Table table) {
        return schema.family(table).stream()
                .flatMap(member -> schema.triggers(member).stream())
                .filter(Trigger::isFirnids)
                .flatMap(trigger -> schema.routines(trigger.functionName()).stream()
                        .filter(routine -> routine.oid() == trigger.function()))
                .map(routine -> "DROP FUNCTION IF EXISTS " + routine.signature() + " CASCADE")
                .distinct()
                .toList();
    }

    /** The triggers go with their function. */
    static String drop(String function) {
        return "DROP FUNCTION IF EXISTS " + function + "() CASCADE";
    }

    /** Triggers fire in the byte order of their names. This name comes before those of all the user's. */
    static String first(Schema schema, Table table, String name) {
        int lowest = users(schema, table)
                .mapToInt(other -> other.codePointAt(0))
                .min()
                .orElse('"');
        boolean ahead = users(schema, table).allMatch(other -> compare("!" + name, other) < 0);
        return (ahead ? "!" : Character.toString(Math.max(1, lowest - 1))) + name;
    }

    /** A name that comes after those of all the user's triggers. */
    static String last(Schema schema, Table table, String name) {
        String highest = users(schema, table).max(SyncFunction::compare).orElse("");
        if (compare("~" + name, highest) > 0) {
            return "~" + name;
        }
        return (SqlText.fits(highest + "~" + name) ? highest + "~" : Character.toString(highest.codePointAt(0) + 1))
                + name;
    }

    private static Stream<String> users(Schema schema, Table table) {
        return schema.family(table).stream()
                .flatMap(member -> schema.triggers(member).stream())
                .filter(trigger -> trigger.beforeRow() && !trigger.isFirnids())
                .map(Trigger::name);
    }

    private static int compare(String first, String second) {
        return Arrays.compareUnsigned(first.getBytes(StandardCharsets.UTF_8), second.getBytes(StandardCharsets.UTF_8));
    }
}
