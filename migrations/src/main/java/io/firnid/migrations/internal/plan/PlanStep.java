package io.firnid.migrations.internal.plan;

import static io.firnid.migrations.internal.sql.SqlText.concat;

import io.firnid.migrations.internal.finding.Check;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.report.Step;
import java.util.Collection;
import java.util.List;

/** A step of a plan, and the manner in which it must be run. */
public sealed interface PlanStep extends Step {
    /** Whether it is run each time, and so is no sign that something is missing. */
    default boolean routine() {
        return false;
    }

    /** Whether its time grows with the rows of a table that is not small. */
    default boolean slow() {
        return false;
    }

    /** Statements of one transaction that read a whole table, and stop no reader or writer. */
    record Bulk(String description, List<String> statements, boolean slow) implements PlanStep {}

    /**
     * A pass over the pages of a table, in short transactions that each note how far it has come.
     *
     * @param cursor the kind, the name and the field of that note in the run's state
     * @param guard runs first in each transaction
     * @param work holds {@link #FROM} and {@link #TO} where the bounds of a window go
     * @param counts whether its rows count as the run's progress
     */
    record Scan(
            String description,
            Table table,
            List<String> cursor,
            List<String> guard,
            String work,
            List<String> then,
            boolean counts,
            boolean slow)
            implements PlanStep {
        public static final String FROM = "\0from";
        public static final String TO = "\0to";

        /** SQL that is true of a place in the window. */
        public static String within(String place) {
            return place + " >= " + FROM + " AND " + place + " < " + TO;
        }

        public static String window(String work, long from, long to) {
            return work.replace(FROM, "'(" + from + ",0)'::tid").replace(TO, "'(" + to + ",0)'::tid");
        }

        static String whole(String work) {
            return window(work, 0, 0xffff_fffeL);
        }

        @Override
        public List<String> statements() {
            return concat(guard, List.of(whole(work)), then);
        }
    }

    /**
     * Brings the copies up to date, each time in one snapshot, until the log is short.
     *
     * @param first statements that take no snapshot
     * @param call yields how many entries there were
     */
    record Drain(String description, String log, List<String> first, String call, boolean routine, boolean slow)
            implements PlanStep {
        @Override
        public List<String> statements() {
            return concat(first, List.of(call));
        }
    }

    /** Statements of one transaction, which may take long. Beside the application it stops no reader or writer. */
    record Statements(String description, List<String> statements, boolean routine) implements PlanStep {}

    /** A wait for the sessions that would see a rewritten table as empty. */
    record AwaitSnapshots(String description, List<String> statements) implements PlanStep {
        @Override
        public boolean routine() {
            return true;
        }
    }

    /** A look at the rows. */
    record CheckRows(String description, List<Check> checks) implements PlanStep {
        @Override
        public List<String> statements() {
            return checks.isEmpty() ? List.of() : List.of(Check.raiseOnFailure(checks));
        }

        @Override
        public boolean routine() {
            return true;
        }
    }

    /**
     * Changes to the catalog that stop the application, and so give up quickly and try again.
     *
     * @param decisive whether it cannot be taken back, and so is planned once more while no one can alter the tables. What follows it is planned anew
     */
    record Locked(String description, Locks locks, List<String> statements, boolean decisive, boolean routine)
            implements PlanStep {
        public Locked(String description, Locks locks, List<String> statements, boolean decisive) {
            this(description, locks, statements, decisive, false);
        }
    }

    /** An index build outside a transaction, which waits for every older snapshot. */
    record BuildIndex(String description, Table table, List<String> statements) implements PlanStep {}

    /**
     * Numbers rows into an unlogged table, and copies that into a map at the run's pace.
     *
     * @param copy holds the bounds of a window, as the work of a {@link Scan} does
     */
    record NumberRows(String description, String staging, List<String> numbering, String copy, List<String> finish)
            implements PlanStep {
        @Override
        public List<String> statements() {
            return concat(numbering, List.of(Scan.whole(copy)), finish);
        }
    }

    static PlanStep of(String description, List<String> statements) {
        return new Statements(description, statements, false);
    }

    static PlanStep of(String description, String... statements) {
        return of(description, List.of(statements));
    }

    static PlanStep locked(String description, Collection<Table> tables, List<String> statements) {
        return new Locked(description, Locks.of(tables), statements, false);
    }

    /** The steps that have something to do. */
    static List<PlanStep> nonEmpty(List<PlanStep> steps) {
        return steps.stream().filter(step -> !step.statements().isEmpty()).toList();
    }
}
