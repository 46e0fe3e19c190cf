package io.firnid.migrations.internal.survey;

import io.firnid.migrations.internal.schema.TableColumn;

/**
 * A table whose keys are looked for.
 *
 * @param source the column that has the values in question: the key, or the legacy key
 * @param from only numbers from this one on count
 * @param below and only those below this one
 */
record SurveyTarget(TableColumn key, TableColumn source, long from, long below) {
    static SurveyTarget of(TableColumn key) {
        return new SurveyTarget(key, key, 1, Long.MAX_VALUE);
    }
}
