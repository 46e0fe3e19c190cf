package io.firnid.migrations.online;

import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.migrations.Migrator;
import io.firnid.migrations.Phase;
import io.firnid.migrations.Progress;
import io.firnid.migrations.report.Step;
import io.firnid.testkit.Programs;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;

/** A runner in a process of its own, which prints each step and then waits for a line before it goes on. */
final class SteppingRunner implements Progress {

    private final BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));

    /** The way is {@code online}, or else it prepares and cuts over. */
    static Process start(Shop shop, String way) throws IOException {
        List<String> command = Programs.java(SteppingRunner.class.getName(), "-Xmx64m");
        command.addAll(List.of(shop.db.url(), shop.owner.getUser(), way));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put("PGPASSWORD", shop.owner.getPassword());
        return builder.start();
    }

    static void proceed(Process runner) throws IOException {
        runner.getOutputStream().write('\n');
        runner.getOutputStream().flush();
    }

    public static void main(String[] args) throws SQLException {
        Progress progress = new SteppingRunner();
        try (Connection connection = DriverManager.getConnection(args[0], args[1], System.getenv("PGPASSWORD"))) {
            Migrator migrator = Migrator.on(connection);
            if (args[2].equals("online")) {
                migrator.online().migrate(Shop.TABLES, Phase.CONTRACT, progress);
            } else {
                migrator.prepare(Shop.TABLES, progress);
                migrator.migrate(Shop.TABLES, progress);
            }
        }
    }

    @Override
    public void starting(int number, int total, Step step) {
        note(step.description());
    }

    @Override
    public void filled(long rows, long total, double rowsPerSecond) {
        note("filled");
    }

    @Override
    public void note(String text) {
        System.out.println(text);
        assertThat(in.lines().findFirst()).isPresent();
    }
}
