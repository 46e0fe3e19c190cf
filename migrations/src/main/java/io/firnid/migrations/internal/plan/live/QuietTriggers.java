package io.firnid.migrations.internal.plan.live;

import static io.firnid.jdbc.internal.Sql.literal;
import static io.firnid.migrations.internal.sql.Text.concat;
import static io.firnid.migrations.internal.sql.Text.template;

import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Refusal;
import io.firnid.migrations.internal.plan.Ddl;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.Trigger;
import io.firnid.migrations.internal.sql.Definitions;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Keeps a {@linkplain OwnWriteMarker#QUIET quiet} update from firing the user's triggers. An ordinary owner may not set
 * {@code session_replication_role}, and disabling a trigger would hide the application's writes too. So each trigger's
 * condition is wrapped in one that is false under the mark, and unwrapped afterwards.
 */
public record QuietTriggers(Schema schema) {
    private static final Pattern CONDITION =
            Pattern.compile("( FOR EACH (?:ROW|STATEMENT)) (?:WHEN \\((.*)\\) )?EXECUTE FUNCTION ", Pattern.DOTALL);
    private static final Pattern WRAPPED =
            Pattern.compile("\\s*CASE\\s+WHEN .*? THEN false\\s+ELSE\\s+(.*\\S)\\s+END\\s*", Pattern.DOTALL);

    /**
     * Anyone may set the mark, so it counts only for the table's owner, who could disable the trigger anyway. The owner
     * is known by a right and not by name, which a restored dump may not keep.
     */
    public List<String> silence(Table table) {
        return replace(
                table,
                trigger -> isWrapped(trigger.definition())
                        ? trigger.definition()
                        : edit(
                                trigger.definition(),
                                condition -> template(
                                        "CASE WHEN <quiet> AND has_table_privilege(<table>::regclass, 'TRIGGER WITH GRANT OPTION') THEN false ELSE <condition> END",
                                        OwnWriteMarker.QUIET.marked(),
                                        literal(schema.table(trigger.table()).sql()),
                                        condition)));
    }

    public List<String> restore(Table table) {
        return replace(table, trigger -> original(trigger.definition()));
    }

    public static boolean isWrapped(String definition) {
        return definition.contains("current_setting(" + OwnWriteMarker.SETTING);
    }

    /** A trigger's definition as the user wrote it. Any other text is left as it is. */
    public static String original(String definition) {
        return !isWrapped(definition)
                ? definition
                : edit(definition, condition -> {
                    Matcher parts = WRAPPED.matcher(Definitions.masked(condition));
                    return parts.matches() ? condition.substring(parts.start(1), parts.end(1)) : condition;
                });
    }

    /** The user's update triggers on a table and its partitions, without the partitions' copies. */
    public List<Trigger> of(Table table) {
        return schema.family(table).stream()
                .flatMap(member -> schema.triggers(member).stream())
                .filter(trigger -> trigger.onUpdate() && trigger.parent() == 0 && !trigger.isFirnids())
                .toList();
    }

    private List<String> replace(Table table, Function<Trigger, String> definition) {
        Ddl ddl = new Ddl(schema);
        return of(table).stream()
                .flatMap(trigger -> {
                    String wanted = definition.apply(trigger);
                    return wanted.equals(trigger.definition())
                            ? Stream.empty()
                            : concat(List.of(ddl.drop(trigger)), ddl.create(trigger, wanted)).stream();
                })
                .toList();
    }

    private static String edit(String definition, UnaryOperator<String> change) {
        Matcher found = CONDITION.matcher(Definitions.masked(definition));
        if (!found.find()) {
            throw new Refusal(Code.BLOCKS_BACKFILL.of(
                    "trigger",
                    "This trigger has a form that Firnid cannot read: " + definition + ".",
                    "Create it again in a plainer one."));
        }
        String condition =
                change.apply(found.group(2) == null ? "true" : definition.substring(found.start(2), found.end(2)));
        return definition.substring(0, found.end(1)) + (condition.equals("true") ? "" : " WHEN (" + condition + ")")
                + " EXECUTE FUNCTION " + definition.substring(found.end());
    }
}
