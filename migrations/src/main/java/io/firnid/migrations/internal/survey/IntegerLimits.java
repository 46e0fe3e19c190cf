package io.firnid.migrations.internal.survey;

import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.TableColumn;
import java.util.List;

/** How large a number the columns can hold. A column of any other type than an integer counts as {@code bigint}. */
public final class IntegerLimits {
    private IntegerLimits() {}

    /** Whether a column holds integers that end before {@code bigint} does. */
    public static boolean isNarrow(TableColumn column) {
        return maxValue(column) < Long.MAX_VALUE;
    }

    /** The largest number that all the columns can hold. */
    public static long maxValue(List<TableColumn> columns) {
        return columns.stream().mapToLong(IntegerLimits::maxValue).min().orElseThrow();
    }

    private static long maxValue(TableColumn column) {
        return Column.INTEGER_TYPES.getOrDefault(column.column().elementType(), Long.MAX_VALUE);
    }
}
