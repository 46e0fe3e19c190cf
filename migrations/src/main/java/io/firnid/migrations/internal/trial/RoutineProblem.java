package io.firnid.migrations.internal.trial;

import io.firnid.migrations.internal.trial.FunctionBody.Statement;

/**
 * What goes wrong in one statement of a function.
 *
 * @param id equal for the same problem before and after the migration
 */
record RoutineProblem(Statement statement, ProblemKind kind, String id, String text) {
    enum ProblemKind {
        /** The server does not accept the statement. */
        REJECTED,
        /** The statement passes analysis, but fails or gives a wrong result when it runs. */
        WRONG_AT_RUN_TIME,
        /** The statement reads a column that an online migration stops filling. */
        USES_RETIRED_COLUMN,
        /** An error that {@code plpgsql_check} reports. */
        PLPGSQL_CHECK
    }
}
