package io.firnid.migrations.internal.survey;

import io.firnid.migrations.internal.schema.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The rows of a table's sample, as text by the names of their columns.
 *
 * @param whole whether they are all the rows that the table has
 */
record SampledRows(List<Map<String, String>> rows, boolean whole) {
    Stream<String> texts(Column column) {
        return rows.stream().map(row -> row.getOrDefault(column.name(), ""));
    }

    /** Groups the texts that are taken from each row by the row's value in a type column. */
    Map<String, List<String>> groupedBy(Column type, Function<Map<String, String>, Stream<String>> texts) {
        Map<String, List<String>> groups = new TreeMap<>();
        for (Map<String, String> row : rows) {
            String group = row.getOrDefault(type.name(), "");
            texts.apply(row)
                    .forEach(text -> groups.computeIfAbsent(group, absent -> new ArrayList<>())
                            .add(text));
        }
        return groups;
    }

    /** @param lists whether each text is a list of values */
    SampledValues values(List<String> texts, boolean lists) {
        SampledValues values = new SampledValues();
        values.partial = !whole;
        texts.forEach(lists ? values::addList : values::add);
        return values;
    }
}
