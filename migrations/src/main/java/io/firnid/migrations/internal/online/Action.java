package io.firnid.migrations.internal.online;

import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.report.SqlStep;
import io.firnid.migrations.report.Step;
import java.util.Collection;
import java.util.List;

/** A step of a plan, and the manner in which it must be run. */
sealed interface Action {
    Step step();

    /** Catalog changes in one transaction that stops the application, and so gives up quickly and tries again. */
    record Brief(Step step, List<Table> locks) implements Action {}

    /** One transaction that may take long, and stops no reader or writer. */
    record Patient(Step step) implements Action {}

    /** Statements that run outside a transaction and wait for every older snapshot. */
    record Concurrent(Step step) implements Action {}

    /**
     * Many short transactions over one table.
     *
     * @param whole whether every row is expected to need it, and not just a few
     */
    record Fill(Step step, Filling filling, boolean whole) implements Action {}

    static Action brief(String description, Collection<Table> locks, List<String> statements) {
        return new Brief(
                new SqlStep(description, statements), locks.stream().distinct().toList());
    }

    static Action patient(String description, String... statements) {
        return new Patient(SqlStep.of(description, statements));
    }
}
