package io.firnid.migrations;

import io.firnid.migrations.report.Plan;
import io.firnid.migrations.report.Step;
import java.util.concurrent.TimeUnit;

/** A Flyway migration's progress, in the log. Its warnings come first. */
final class LoggedProgress implements Progress {
    private final System.Logger log;
    private long lastLine = System.nanoTime();
    private boolean warned;

    LoggedProgress(Class<?> migration) {
        log = System.getLogger(migration.getName());
    }

    @Override
    public void planned(Plan plan) {
        if (!warned) {
            plan.warnings().forEach(warning -> log.log(System.Logger.Level.WARNING, warning));
        }
        warned = true;
    }

    @Override
    public void starting(int number, int total, Step step) {
        note("Step " + number + " of " + total + ": " + step.description());
    }

    @Override
    public void filled(long rows, long total, double rowsPerSecond) {
        if (System.nanoTime() - lastLine > TimeUnit.SECONDS.toNanos(10)) {
            note("Filled " + rows + " of " + total + " rows, " + Math.round(rowsPerSecond) + " a second");
        }
    }

    @Override
    public void note(String text) {
        lastLine = System.nanoTime();
        log.log(System.Logger.Level.INFO, text);
    }
}
