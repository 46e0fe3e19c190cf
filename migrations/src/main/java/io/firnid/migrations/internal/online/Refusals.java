package io.firnid.migrations.internal.online;

import static java.util.stream.Collectors.joining;

import io.firnid.migrations.internal.sql.Checks;
import java.sql.SQLException;
import java.util.List;

/** Refusals found in Java travel like those that the server raises: one problem a line, under one SQLSTATE. */
final class Refusals {
    private Refusals() {}

    static SQLException of(String problem) {
        return new SQLException(problem, Checks.REFUSED);
    }

    static void requireNone(List<String> problems) throws SQLException {
        if (!problems.isEmpty()) {
            throw of(problems.stream().distinct().collect(joining("\n")));
        }
    }
}
