package io.firnid.liquibase;

import io.firnid.migrations.Progress;
import io.firnid.migrations.report.Plan;
import io.firnid.migrations.report.Step;
import liquibase.Scope;
import liquibase.logging.Logger;

/** Tells Liquibase's log how a run goes. */
final class LiquibaseProgress implements Progress {
    private final Logger log = Scope.getCurrentScope().getLog(MigrateChange.class);

    @Override
    public void planned(Plan plan) {
        plan.warnings().forEach(log::warning);
    }

    @Override
    public void starting(int number, int total, Step step) {
        log.info("Step " + number + " of " + total + ": " + step.description());
    }

    @Override
    public void note(String text) {
        log.info(text);
    }
}
