package io.firnid.migrations.internal.plan.online;

import io.firnid.migrations.internal.plan.Ddl;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.Trigger;
import io.firnid.migrations.internal.sql.Definitions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The user's own triggers, whose lists after {@code UPDATE OF} follow the columns that come and go. */
final class UserTriggers {
    /** The condition by which a run of format 1 kept its own updates from firing a trigger. */
    private static final Pattern WRAPPED = Pattern.compile(
            " WHEN \\(\\s*CASE\\s+WHEN .*? THEN false\\s+ELSE\\s+(.*\\S)\\s+END\\s*\\) EXECUTE FUNCTION ",
            Pattern.DOTALL);

    private UserTriggers() {}

    /** Makes those of a table again whose lists change, or that have such a condition. */
    static List<String> restate(Schema schema, Table table, UnaryOperator<List<String>> columns) {
        Ddl ddl = new Ddl(schema);
        List<String> sql = new ArrayList<>();
        for (Table member : schema.family(table)) {
            for (Trigger trigger : schema.triggers(member)) {
                List<String> listed =
                        columns.apply(trigger.columns()).stream().distinct().toList();
                String wanted =
                        unwrapped(listed.equals(trigger.columns()) ? trigger.definition() : trigger.definition(listed));
                if (trigger.parent() == 0 && !trigger.isFirnids() && !wanted.equals(trigger.definition())) {
                    sql.add(ddl.drop(trigger));
                    sql.addAll(ddl.create(trigger, wanted));
                }
            }
        }
        return sql;
    }

    /** The same, for columns that are about to be dropped. */
    static List<String> without(Schema schema, Table table, List<String> gone) {
        return restate(
                schema,
                table,
                columns -> columns.stream()
                        .filter(column -> !gone.contains(column))
                        .toList());
    }

    private static String unwrapped(String text) {
        Matcher parts = WRAPPED.matcher(Definitions.masked(text));
        if (!text.contains("current_setting('firnid.own_write'") || !parts.find()) {
            return text;
        }
        String condition = text.substring(parts.start(1), parts.end(1));
        return text.substring(0, parts.start()) + (condition.equals("true") ? "" : " WHEN (" + condition + ")")
                + " EXECUTE FUNCTION " + text.substring(parts.end());
    }
}
