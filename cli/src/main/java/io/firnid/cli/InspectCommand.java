package io.firnid.cli;

import static java.util.Comparator.comparingDouble;

import io.firnid.ConfigurationException;
import io.firnid.migrations.Migrator;
import io.firnid.migrations.internal.specfile.TableOption;
import io.firnid.migrations.report.Candidate;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "inspect",
        description =
                "Show how full each integer key is and its likely time column, or write a spec file for the whole database.",
        footer = {
            "%nExamples:",
            "  firnid inspect --url postgres://app@localhost/shop",
            "  firnid inspect --json",
            "  firnid inspect --write-spec keys.yaml --zone UTC"
        })
final class InspectCommand extends Subcommand {
    record Table(
            String table,
            long rows,
            String keyColumn,
            String keyType,
            String highestKey,
            double keyUsed,
            @Nullable String timeColumn,
            @Nullable String timeType,
            boolean migrated,
            List<String> obstacles,
            @Nullable String command) {}

    record Written(String spec, List<String> summary) {}

    private static final double RUNNING_OUT = 0.5;

    @Option(
            names = "--write-spec",
            paramLabel = "FILE",
            description = "Write a new spec file that proposes a treatment for every table.")
    @Nullable
    Path spec;

    @Option(
            names = "--zone",
            paramLabel = "ZONE",
            description =
                    "For that file: the zone of timestamp and date values. Without it, such tables are only widened.")
    @Nullable
    String zone;

    @Mixin
    final LayoutOptions layout = new LayoutOptions();

    @Mixin
    final DatabaseOptions database = new DatabaseOptions();

    @Override
    public Integer call() throws SQLException {
        if (spec == null && zone != null) {
            throw new ConfigurationException(
                    "--zone is only written into a spec file. Add --write-spec FILE, or leave it out.");
        }
        ZoneId zoneId = zone == null ? null : TableOption.zone("--zone", zone);
        try (Connection connection = database.connect(terminal())) {
            Migrator migrator = Migrator.on(connection);
            if (spec == null) {
                List<Candidate> tables = migrator.inspect();
                firnid.print(tables.stream().map(InspectCommand::json).toList(), () -> print(tables));
            } else {
                write(
                        spec,
                        migrator.layout(layout.in(connection))
                                .namespace(layout.namespace())
                                .proposeSpec(zoneId));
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
        firnid.print(new Written(file.toString(), summary), () -> {
            terminal().say("Wrote " + file + ".");
            summary.forEach(terminal()::say);
            terminal()
                    .say(
                            text.lines().anyMatch(line -> line.matches("  [^#].*"))
                                    ? "Review it, then run: firnid migrate --spec " + Terminal.argument(file.toString())
                                            + " --dry-run"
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
                        tables.stream().map(InspectCommand::row));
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
                                        .map(command -> table.table() + ", " + Figures.percent(table.keyUsed())
                                                + " used\n" + command)
                                        .stream())
                                .toList());
        if (!tables.stream().allMatch(Candidate::migrated)) {
            terminal()
                    .say("\nTo widen a key while the application runs: firnid prepare --table TABLE --widen-only"
                            + "\nTo get a proposal for every table: firnid inspect --write-spec FILE");
        }
    }

    private static Optional<String> command(Candidate table) {
        return table.keyUsed() >= RUNNING_OUT && !table.migrated() && table.narrow()
                ? Optional.of("firnid prepare --table " + Terminal.argument(table.table()) + " --widen-only")
                : Optional.empty();
    }

    private static List<String> row(Candidate table) {
        String state = table.obstacles().isEmpty() ? "ready" : "see below";
        return List.of(
                table.table(),
                Figures.count(table.rows()),
                table.keyColumn() + " " + table.keyType(),
                Figures.percent(table.keyUsed()),
                table.timeColumn()
                        .map(column -> column + " " + table.timeType().orElseThrow())
                        .orElse("-"),
                table.migrated() ? "migrated" : state);
    }

    private static Table json(Candidate table) {
        return new Table(
                table.table(),
                table.rows(),
                table.keyColumn(),
                table.keyType(),
                Long.toString(table.highestKey()),
                table.keyUsed(),
                table.timeColumn().orElse(null),
                table.timeType().orElse(null),
                table.migrated(),
                table.obstacles(),
                command(table).orElse(null));
    }
}
