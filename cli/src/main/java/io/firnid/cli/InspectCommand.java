package io.firnid.cli;

import static java.util.Comparator.comparingDouble;

import io.firnid.ConfigurationException;
import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.engine.MigrationEngine;
import io.firnid.migrations.internal.spec.ChosenKeySpace;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.specfile.TableOption;
import io.firnid.migrations.report.Candidate;
import io.firnid.migrations.report.OnlineStatus;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "inspect",
        header = "Show how full each integer key is, and propose what to migrate.",
        description = {
            "It changes nothing. For each table it also names the column that probably holds a row's time of creation.",
            "%nExample:",
            "  firnid inspect --url postgres://owner@localhost/shop"
        },
        footer = {"%nMore examples:", "  firnid inspect --write-spec keys.yaml --zone UTC"})
final class InspectCommand extends Subcommand {
    record TableReport(
            String table,
            long rows,
            String keyColumn,
            String keyType,
            String highestKey,
            double keyUsed,
            @Nullable String timeColumn,
            @Nullable String timeType,
            boolean migrated,
            String state,
            List<String> obstacles,
            @Nullable String command) {}

    record SpecReport(String spec, List<String> summary) {}

    private static final double RUNNING_OUT_SHARE = 0.5;

    @Option(
            names = "--write-spec",
            paramLabel = "FILE",
            description = "Write a new spec file with a proposal for every table.")
    @Nullable
    Path spec;

    @Option(
            names = "--zone",
            paramLabel = "ZONE",
            description = "The zone for --write-spec. Without it, tables that need one are only widened.")
    @Nullable
    String zone;

    @Mixin
    final LayoutOptions layout = new LayoutOptions();

    @Mixin
    final DatabaseOptions database = new DatabaseOptions();

    /** The unfinished runs, by the tables that were named for them. */
    private final Map<String, OnlineStatus> underWay = new HashMap<>();

    @Override
    public Integer call() throws SQLException {
        if (spec == null && zone != null) {
            throw new ConfigurationException(
                    "--zone is only written into a spec file. Add --write-spec FILE, or leave it out.");
        }
        ZoneId zoneId = zone == null ? null : TableOption.zone("--zone", zone);
        try (Connection connection = database.connect(terminal())) {
            MigrationEngine engine = new MigrationEngine(connection, RunOptions.DEFAULT);
            if (spec == null) {
                List<Candidate> tables = engine.inspect();
                engine.status().stream()
                        .filter(run -> run.prepared() || !run.phaseDone().equals(Optional.of(Phase.CONTRACT)))
                        .forEach(run -> run.tables().forEach(table -> underWay.put(table, run)));
                firnid.print(tables.stream().map(this::json).toList(), () -> print(tables));
            } else {
                ChosenKeySpace keySpace = new ChosenKeySpace(layout.in(connection), layout.namespace(), null);
                write(spec, engine.with(RunOptions.DEFAULT.with(keySpace)).proposeSpec(zoneId));
            }
        }
        return Firnid.OK;
    }

    private void write(Path file, String text) {
        try {
            Files.writeString(file, text, StandardOpenOption.CREATE_NEW);
        } catch (FileAlreadyExistsException e) {
            throw new ConfigurationException(
                    file + " exists, and may hold your edits. Remove it, or name another file.", e);
        } catch (IOException e) {
            throw new ConfigurationException(
                    file
                            + " cannot be written. Check that its folder exists, that you may write there, and that the disk has room.",
                    e);
        }
        List<String> summary = text.lines()
                .takeWhile(line -> !line.isEmpty())
                .map(line -> line.substring("# ".length()))
                .toList();
        String next = summary.stream().anyMatch(line -> line.contains("`firnid prepare`")) ? "prepare" : "migrate";
        firnid.print(new SpecReport(file.toString(), summary), () -> {
            terminal().say("Wrote " + file + ".");
            summary.forEach(terminal()::say);
            terminal()
                    .say(
                            text.lines().anyMatch(line -> line.matches("  [^#].*"))
                                    ? "Review it, then run: firnid " + next + " --spec "
                                            + Terminal.argument(file.toString()) + " --dry-run"
                                    : "It proposes no change, and gives the reason for each table.");
        });
    }

    private void print(List<Candidate> tables) {
        if (tables.isEmpty()) {
            terminal().say("No table has a primary key of one integer column.");
            return;
        }
        terminal()
                .table(
                        List.of("TABLE", "ROWS", "KEY", "USED", "LIKELY TIME", "STATE"),
                        tables.stream().map(this::row));
        terminal()
                .list(
                        "Obstacles",
                        tables.stream()
                                .flatMap(table -> table.obstacles().stream())
                                .toList());
        terminal()
                .list(
                        "Running out; run this, then the same with migrate in place of prepare",
                        tables.stream()
                                .sorted(comparingDouble(Candidate::keyUsed).reversed())
                                .flatMap(table -> command(table)
                                        .map(command -> table.table() + ", " + Formats.percent(table.keyUsed())
                                                + " used\n" + command)
                                        .stream())
                                .toList());
        if (!tables.stream().allMatch(Candidate::migrated)) {
            terminal()
                    .say("\nTo widen a key while the application runs: firnid prepare --table TABLE --widen-only"
                            + "\nTo get a proposal for every table: firnid inspect --write-spec FILE");
        }
    }

    private Optional<String> command(Candidate table) {
        return table.keyUsed() >= RUNNING_OUT_SHARE
                        && !table.migrated()
                        && table.narrow()
                        && !underWay.containsKey(table.table())
                ? Optional.of("firnid prepare --table " + Terminal.argument(table.table()) + " --widen-only")
                : Optional.empty();
    }

    private String state(Candidate table) {
        OnlineStatus run = underWay.get(table.table());
        if (run == null) {
            return table.migrated() ? "migrated" : table.obstacles().isEmpty() ? "ready" : "see below";
        }
        Phase done = run.phaseDone().orElse(null);
        if (!run.prepared()) {
            return done == null ? "online, begun" : "online, " + done + " done";
        }
        if (done == null || done.compareTo(Phase.CONSTRAIN) < 0) {
            return run.running() ? "being prepared" : "half prepared";
        }
        return done == Phase.CONSTRAIN ? "prepared" : "cut over, unfinished";
    }

    private List<String> row(Candidate table) {
        return List.of(
                table.table(),
                Formats.count(table.rows()),
                table.keyColumn() + " " + table.keyType(),
                Formats.percent(table.keyUsed()),
                table.timeColumn()
                        .map(column -> column + " " + table.timeType().orElseThrow())
                        .orElse("-"),
                state(table));
    }

    private TableReport json(Candidate table) {
        return new TableReport(
                table.table(),
                table.rows(),
                table.keyColumn(),
                table.keyType(),
                Long.toString(table.highestKey()),
                table.keyUsed(),
                table.timeColumn().orElse(null),
                table.timeType().orElse(null),
                table.migrated(),
                state(table),
                table.obstacles(),
                command(table).orElse(null));
    }
}
