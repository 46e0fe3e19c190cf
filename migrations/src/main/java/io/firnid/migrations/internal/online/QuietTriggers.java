package io.firnid.migrations.internal.online;

import static io.firnid.jdbc.internal.Sql.identifier;
import static io.firnid.jdbc.internal.Sql.literal;

import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.sql.Database;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the user's triggers from hearing of a {@linkplain OwnWrite#QUIET quiet} update. An ordinary owner may not set
 * {@code session_replication_role}, and disabling a trigger would hide the application's writes too. So each trigger's
 * condition is wrapped in one that is false under the mark, and unwrapped afterwards.
 */
final class QuietTriggers {
    private static final Pattern CONDITION =
            Pattern.compile(" FOR EACH (?:ROW|STATEMENT) (?:WHEN \\((.*)\\) )?EXECUTE FUNCTION ", Pattern.DOTALL);
    private static final Pattern WRAPPED =
            Pattern.compile("\\s*CASE\\s+WHEN .*? THEN false\\s+ELSE\\s+(.*\\S)\\s+END\\s*", Pattern.DOTALL);
    private static final String TRIGGERS = """
            SELECT tgname, pg_get_triggerdef(oid), tgenabled::text, obj_description(oid, 'pg_trigger') FROM pg_trigger
            WHERE tgrelid = ?::oid AND NOT tgisinternal AND (tgtype & 16) <> 0 AND tgname !~ '^[!~]firnid_'
            ORDER BY tgname""";

    private record Trigger(
            String name,
            String definition,
            String state,
            @Nullable String comment) {}

    private QuietTriggers() {}

    /**
     * Anyone may set the mark, so it counts only for the table's owner, who could disable the trigger anyway. The owner
     * is known by a right and not by name, which a restored dump may not keep.
     */
    static List<String> silence(Database database, Table table) throws SQLException {
        return rewrite(
                database,
                table,
                condition -> wrapped(condition)
                        ? condition
                        : "CASE WHEN %s AND has_table_privilege(%s::regclass, 'TRIGGER WITH GRANT OPTION') THEN false ELSE %s END"
                                .formatted(OwnWrite.QUIET.marked(), literal(table.sql()), condition));
    }

    static List<String> restore(Database database, Table table) throws SQLException {
        return rewrite(database, table, condition -> {
            Matcher parts = WRAPPED.matcher(Definitions.masked(condition));
            return wrapped(condition) && parts.matches()
                    ? condition.substring(parts.start(1), parts.end(1))
                    : condition;
        });
    }

    private static boolean wrapped(String condition) {
        return condition.contains("current_setting(" + OwnWrite.SETTING);
    }

    private static List<String> rewrite(Database database, Table table, UnaryOperator<String> edit)
            throws SQLException {
        List<String> sql = new ArrayList<>();
        for (Trigger trigger : database.list(
                TRIGGERS,
                row -> new Trigger(row.getString(1), row.getString(2), row.getString(3), row.getString(4)),
                table.oid())) {
            String definition = trigger.definition();
            Matcher found = CONDITION.matcher(Definitions.masked(definition));
            if (!found.find()) {
                throw Refusals.of("The trigger " + trigger.name() + " of " + table
                        + " has a form that Firnid cannot read. Create it again in a plainer one.");
            }
            String was = found.group(1) == null ? "true" : definition.substring(found.start(1), found.end(1));
            String now = edit.apply(was);
            if (now.equals(was)) {
                continue;
            }
            String name = identifier(trigger.name());
            sql.add("DROP TRIGGER " + name + " ON " + table.sql());
            sql.add(definition.substring(0, found.start())
                    + (found.group().startsWith(" FOR EACH ROW") ? " FOR EACH ROW" : " FOR EACH STATEMENT")
                    + (now.equals("true") ? "" : " WHEN (" + now + ")") + " EXECUTE FUNCTION "
                    + definition.substring(found.end()));
            String state = Map.of("D", "DISABLE", "R", "ENABLE REPLICA", "A", "ENABLE ALWAYS")
                    .get(trigger.state());
            if (state != null) {
                sql.add(Changeover.alter(table, state + " TRIGGER " + name));
            }
            if (trigger.comment() != null) {
                sql.add("COMMENT ON TRIGGER " + name + " ON " + table.sql() + " IS " + literal(trigger.comment()));
            }
        }
        return sql;
    }
}
