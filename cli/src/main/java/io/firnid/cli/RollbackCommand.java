package io.firnid.cli;

import static java.util.stream.Collectors.joining;

import io.firnid.ConfigurationException;
import io.firnid.internal.UserText;
import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.engine.MigrationEngine;
import io.firnid.migrations.internal.report.RunStatus;
import io.firnid.migrations.internal.spec.ChosenPace;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.spec.RunOptions.Flag;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.spec.UserInput;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "rollback",
        header = "Undo a preparation before its cutover, or an online migration before contract.",
        description = {
            "It undoes every table that was prepared or migrated together with the one you name. For an online migration, stop the new release first; its public IDs stay once constrain is done.",
            "%nExample:",
            "  firnid rollback --table orders --url postgres://owner@localhost/shop"
        })
final class RollbackCommand extends Subcommand {
    record RollbackReport(List<String> rolledBack) {}

    @Option(names = "--table", paramLabel = "TABLE", description = SharedHelp.TABLES)
    List<String> names = new ArrayList<>();

    @Option(names = "--drop-public-ids", description = SharedHelp.DROP_PUBLIC_IDS)
    boolean dropPublicIds;

    @Option(names = "--lock-timeout", paramLabel = "DURATION", description = SharedHelp.LOCK_TIMEOUT)
    @Nullable
    String lockTimeout;

    @Option(names = "--patience", paramLabel = "DURATION", description = SharedHelp.PATIENCE)
    @Nullable
    String patience;

    @Option(names = "--all", description = "Undo every preparation.")
    boolean all;

    @Mixin
    final TenantOption tenants = new TenantOption();

    @Mixin
    final SpecOption spec = new SpecOption();

    @Mixin
    final DatabaseOptions database = new DatabaseOptions();

    @Override
    @SuppressWarnings("try") // the watch only runs
    public Integer call() throws SQLException {
        List<TableRequest> tables = spec.tables(all || !names.isEmpty())
                .orElseGet(() -> names.stream().map(UserInput::table).toList());
        if (all && !tables.isEmpty()) {
            throw new ConfigurationException("Say what to roll back with --table or with --all, not both.");
        } else if (!all && tables.isEmpty()) {
            throw spec.missing();
        }
        List<String> undone = new ArrayList<>();
        GroupOutcomes outcomes;
        try (Connection connection = database.connect(terminal());
                ProgressLines progress = new ProgressLines(terminal(), true);
                BackendWatch unused = new BackendWatch(connection, () -> database.connect(terminal()), progress)) {
            outcomes = new GroupOutcomes(firnid, connection, progress::say);
            tenants.forEach(
                    new MigrationEngine(connection, runOptions()),
                    progress,
                    (schema, engine) -> outcomes.attempt(schema, List.of(), () -> rollBack(engine, tables, progress))
                            .ifPresent(done -> undone.addAll(TenantOption.labels(schema, done))));
        }
        String ofTables =
                all ? "" : " of " + tables.stream().map(TableRequest::table).collect(joining(", "));
        String outcome = undone.isEmpty()
                ? "Nothing to do: no online migration or preparation" + ofTables + " is under way."
                : "Rolled back the migration of " + Formats.shortList(undone) + ".";
        firnid.print(new RollbackReport(undone), () -> {
            if (!undone.isEmpty() || outcomes.all().isEmpty()) {
                terminal().say(outcome);
            }
        });
        return outcomes.finish();
    }

    private RunOptions runOptions() {
        ChosenPace pace = ChosenPace.NONE;
        if (lockTimeout != null) {
            pace = pace.withLockTimeout(UserText.duration("--lock-timeout", lockTimeout));
        }
        if (patience != null) {
            pace = pace.withPatience(UserText.duration("--patience", patience));
        }
        return RunOptions.DEFAULT.with(pace).with(Flag.DROP_PUBLIC_IDS, dropPublicIds);
    }

    private List<String> rollBack(MigrationEngine engine, List<TableRequest> named, ProgressLines progress) {
        List<TableRequest> tables = all ? prepared(engine) : named;
        return tables.isEmpty() ? List.of() : engine.rollback(tables, progress);
    }

    private static List<TableRequest> prepared(MigrationEngine engine) {
        return engine.status().stream()
                .filter(run -> run.prepared()
                        && run.phaseDone()
                                .filter(done -> done.compareTo(Phase.SWITCH) >= 0)
                                .isEmpty())
                .flatMap(run -> ((RunStatus) run).detail().names().stream().map(UserInput::table))
                .toList();
    }
}
