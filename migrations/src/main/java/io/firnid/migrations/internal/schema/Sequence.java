package io.firnid.migrations.internal.schema;

import static java.util.Objects.requireNonNullElse;

import io.firnid.migrations.internal.sql.Template;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A sequence.
 *
 * @param name qualified, as SQL
 * @param last the last value that it gave; null if it gave none, or the role may not know
 * @param usable whether the role may read and set it
 * @param description its comment and grants, as JSON
 * @param users what else depends on it
 */
public record Sequence(
        String name,
        String type,
        long start,
        long increment,
        long min,
        long max,
        long cache,
        boolean cycle,
        @Nullable Long last,
        boolean owned,
        boolean usable,
        String description,
        @Nullable String comment,
        List<String> grants,
        List<String> users) {
    /** Whether it stops at the end of a type narrower than {@code bigint}. */
    public boolean isNarrow() {
        return !type.equals("bigint") || endsEarly();
    }

    /** Whether the limit that it moves towards is that of {@code smallint} or {@code integer}. */
    public boolean endsEarly() {
        long limit = increment > 0 ? max : -(min + 1);
        return limit == Integer.MAX_VALUE || limit == Short.MAX_VALUE;
    }

    /** The share of its range that is spent, from 0 to 1, in a column whose highest value is given. */
    public double used(long highest) {
        double limit = increment > 0 ? (double) Math.min(max, highest) : (double) Math.max(min, -highest - 1);
        double from = increment > 0 ? (double) Math.min(start, 0) : (double) Math.max(start, 0);
        return Math.min(1, Math.max(0, ((double) requireNonNullElse(last, start) - from) / (limit - from)));
    }

    /** SQL for the last value that a sequence gave. */
    public static String position(String name) {
        return "(SELECT last_value - CASE WHEN is_called THEN 0 ELSE 1 END FROM " + name + ")";
    }

    /** The clause that makes an identity like the one that this sequence belongs to. Limits follow the type, as in ALTER SEQUENCE. */
    public String identity(Column column, String newType) {
        long was = Column.INTEGER_TYPES.getOrDefault(type, Long.MAX_VALUE);
        long now = Column.INTEGER_TYPES.getOrDefault(newType, was);

        return Template.of(
                        "GENERATED <when> AS IDENTITY (SEQUENCE NAME <name> START WITH <start> INCREMENT BY <step> MINVALUE <min> MAXVALUE <max> CACHE <cache><cycle>)")
                .with("when", column.identity().equals("a") ? "ALWAYS" : "BY DEFAULT")
                .with("name", name)
                .with("start", start)
                .with("step", increment)
                .with("min", min == -was - 1 ? -now - 1 : min)
                .with("max", max == was ? now : max)
                .with("cache", cache)
                .with("cycle", cycle ? " CYCLE" : "")
                .fill();
    }
}
