package io.firnid.cli;

import io.firnid.migrations.Migrator;
import io.firnid.migrations.report.Candidate;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "inspect",
        description = "List the tables that could be migrated, their likely time column, and how full each key is.",
        footer = {"%nExamples:", "  firnid inspect --url postgres://app@localhost/shop", "  firnid inspect --json"})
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
            List<String> obstacles) {}

    @Mixin
    final DatabaseOptions database = new DatabaseOptions();

    @Override
    public Integer call() throws SQLException {
        try (Connection connection = database.connect(terminal())) {
            List<Candidate> tables = Migrator.on(connection).inspect();
            firnid.print(tables.stream().map(InspectCommand::json).toList(), () -> print(tables));
        }
        return Firnid.OK;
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
                table.obstacles());
    }
}
