package io.firnid.cli;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.engine.MigrationEngine;
import io.firnid.migrations.internal.report.RunStatus;
import io.firnid.migrations.internal.run.StatusReader;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.spec.UserInput;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.report.OnlineStatus;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "status",
        header = "Show whether each preparation or online migration moves, waits or has died.",
        description = {
            "It works from any machine, and exits with 1 if a run will go no further by itself.",
            "%nExample:",
            "  firnid status --url postgres://owner@localhost/shop"
        },
        footer = {"%nMore examples:", "  firnid status --table orders --json"})
final class StatusCommand extends Subcommand {
    /** Up to this many runs are told in full even if they only wait for their next command. */
    private static final int MAX_RUNS_IN_FULL = 5;

    private static final int SHORT_LIST = 40;

    record RunReport(
            List<String> tables,
            String state,
            boolean trouble,
            boolean prepared,
            @Nullable String phaseDone,
            boolean running,
            String activity,
            String step,
            String stepProgress,
            long rowsDone,
            long rowsTotal,
            long rowsPerSecond,
            @Nullable Long rateLimit,
            @Nullable Long secondsLeft,
            long logBytes,
            @Nullable Instant movedAt,
            long secondsSinceMove,
            String runner,
            @Nullable Long backendPid,
            String waitsFor,
            boolean paused,
            String lastError,
            String command) {}

    record StatusReport(List<RunReport> migrations) {}

    @Option(names = "--table", paramLabel = "TABLE", description = SharedHelp.ONE_TABLE)
    @Nullable
    String table;

    @Mixin
    final TenantOption tenants = new TenantOption();

    @Mixin
    final SpecOption spec = new SpecOption();

    @Mixin
    final DatabaseOptions database = new DatabaseOptions();

    @Override
    public Integer call() throws SQLException {
        Optional<List<TableRequest>> tables = spec.tables(table != null)
                .or(() -> Optional.ofNullable(table).map(name -> List.of(UserInput.table(name))));
        List<RunReport> runs = new ArrayList<>();
        GroupOutcomes outcomes;
        try (Connection connection = database.connect(terminal())) {
            outcomes = new GroupOutcomes(firnid, connection, failure -> {});
            tenants.forEach(new MigrationEngine(connection, RunOptions.DEFAULT), null, (schema, engine) -> {
                Optional<List<OnlineStatus>> found = outcomes.attempt(
                        schema,
                        List.of(),
                        () -> tables.map(named -> ofTables(engine, named)).orElseGet(engine::status));
                found.orElse(List.of()).forEach(status -> runs.add(report(schema, (RunStatus) status)));
            });
            StatusReader.inPlace(new Database(connection))
                    .ifPresent(status -> runs.add(report("", (RunStatus) status)));
        }
        runs.sort(Comparator.comparing(
                run -> RunStatus.Condition.valueOf(run.state().toUpperCase(Locale.ROOT))));
        firnid.print(new StatusReport(runs), () -> print(runs));
        long troubled = runs.stream().filter(RunReport::trouble).count();
        return troubled == 0 || !outcomes.all().isEmpty()
                ? outcomes.finish()
                : firnid.failQuietly(
                        Failure.trouble(Formats.count(troubled, "run") + " will go no further unless someone acts."),
                        List.of());
    }

    private void print(List<RunReport> runs) {
        if (runs.isEmpty()) {
            terminal()
                    .say("No online migration or preparation" + (table == null ? "" : " of " + table)
                            + " is under way.");
            return;
        }
        terminal()
                .table(
                        List.of("TABLES", "STATE", "PHASE DONE", "ROWS", "RATE", "LEFT", "WAY", "LOG"),
                        runs.stream().limit(SHORT_LIST).map(StatusCommand::row));
        if (runs.size() > MAX_RUNS_IN_FULL) {
            terminal()
                    .say(Formats.count(runs.size(), "run") + ": "
                            + runs.stream()
                                    .collect(groupingBy(RunReport::state, LinkedHashMap::new, counting()))
                                    .entrySet()
                                    .stream()
                                    .map(count -> Formats.count(count.getValue()) + " " + count.getKey())
                                    .collect(joining(", "))
                            + (runs.size() > SHORT_LIST ? ". --json lists all." : "."));
        }
        runs.stream()
                .limit(SHORT_LIST)
                .filter(run -> run.trouble()
                        || run.running()
                        || (runs.size() <= MAX_RUNS_IN_FULL && !run.command().isEmpty()))
                .forEach(this::printDetails);
    }

    private void printDetails(RunReport run) {
        terminal().say("\n" + name(run) + ": " + run.state());
        printField(
                "Step",
                run.activity().isEmpty() ? "" : (run.step().isEmpty() ? "" : run.step() + ", ") + run.activity());
        printField("Progress", run.stepProgress());
        printField(
                "Last moved",
                run.movedAt() == null
                        ? ""
                        : Formats.time(run.movedAt()) + ", "
                                + Formats.duration(Duration.ofSeconds(run.secondsSinceMove())) + " ago");
        printField(
                "Runner",
                (run.running() ? "alive, with the backend " + run.backendPid() : "none")
                        + (run.runner().isEmpty() ? "" : (run.running() ? ": " : "; the last was ") + run.runner()));
        printField("Waits", run.waitsFor().startsWith("the sessions") ? "for " + run.waitsFor() : run.waitsFor());
        printField("Rate limit", run.rateLimit() == null ? "" : Formats.count(run.rateLimit()) + " rows a second");
        printField(
                "Paused",
                !run.paused()
                        ? ""
                        : (run.state().equals("running") ? "after this step, " : "") + "until: firnid pace --continue"
                                + run.command()
                                        .substring(Math.max(0, run.command().indexOf(" --table "))));
        printField("Last error", run.lastError());
        printField(run.state().equals("ready") ? "Next" : run.trouble() ? "To resume" : "If it dies", run.command());
    }

    private void printField(String name, String text) {
        if (!text.isEmpty()) {
            terminal().say(String.format(Locale.ROOT, "  %-12s%s", name, text.replace('\n', ' ')));
        }
    }

    private static String name(RunReport run) {
        return run.tables().isEmpty()
                ? "(a run in place)"
                : new GroupOutcomes.GroupOutcome(null, run.tables(), "", null).name();
    }

    /** Each migration once, however many of its tables are named. */
    private static List<OnlineStatus> ofTables(MigrationEngine engine, List<TableRequest> tables) {
        Map<List<String>, OnlineStatus> found = new LinkedHashMap<>();
        for (TableRequest table : tables) {
            if (found.keySet().stream().noneMatch(names -> names.contains(table.table()))) {
                engine.status(table).forEach(status -> found.putIfAbsent(status.tables(), status));
            }
        }
        return List.copyOf(found.values());
    }

    private static RunReport report(String schema, RunStatus status) {
        RunStatus.RunDetail detail = status.detail();
        return new RunReport(
                TenantOption.labels(schema, status.tables()),
                detail.condition().name().toLowerCase(Locale.ROOT),
                detail.condition().isTrouble(),
                status.prepared(),
                status.phaseDone().map(Phase::toString).orElse(null),
                status.running(),
                status.activity(),
                detail.step(),
                detail.progress(),
                status.rowsDone(),
                status.rowsTotal(),
                Math.round(status.rowsPerSecond()),
                detail.rateLimit() == 0 ? null : Long.valueOf(detail.rateLimit()),
                status.timeLeft().map(Duration::toSeconds).orElse(null),
                status.logBytes(),
                detail.movedAt(),
                detail.secondsSinceMove(),
                detail.runner(),
                detail.backend(),
                detail.waitsFor(),
                detail.paused(),
                detail.error(),
                detail.names().isEmpty()
                        ? ""
                        : "firnid " + detail.command()
                                + detail.names().stream()
                                        .map(name -> " --table " + Terminal.argument(name))
                                        .collect(joining()));
    }

    private static List<String> row(RunReport run) {
        Long left = run.secondsLeft();
        boolean inPlace = run.tables().isEmpty();
        return List.of(
                name(run),
                run.state(),
                Objects.requireNonNullElse(run.phaseDone(), "none"),
                inPlace ? "-" : Formats.count(run.rowsDone()) + " of " + Formats.count(run.rowsTotal()),
                left == null ? "-" : Formats.count(run.rowsPerSecond()) + "/s",
                left == null ? "-" : Formats.duration(Duration.ofSeconds(left)),
                inPlace ? "in place" : run.prepared() ? "prepare" : "online",
                run.prepared() ? Formats.bytes(run.logBytes()) : "-");
    }
}
