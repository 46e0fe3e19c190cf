package io.firnid.benchmarks.database;

import static io.firnid.benchmarks.Figure.named;

import io.firnid.benchmarks.Figure;
import io.firnid.jdbc.FirnidSchema;
import io.firnid.testkit.Programs;
import io.firnid.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The column default {@code firnid.next_id()} against {@code bigserial}, with {@code synchronous_commit} off. */
public final class SqlKeyInserts {
    private static final List<String> TABLES = List.of("bigserial", "next_id", "other_layout");
    private static final int BULK_ROWS = 300_000;
    private static final Pattern RATE = Pattern.compile("tps = ([0-9.]+)");

    private interface Measure {
        double of(TestDatabase database, String table) throws Exception;
    }

    private SqlKeyInserts() {}

    public static void run(TestDatabase database) throws Exception {
        database.execute(FirnidSchema.sql() + """
                ALTER DATABASE %s SET synchronous_commit = off;
                SELECT firnid.use_layout('regional', '2000-01-01Z', 41, 5, 5, 12);
                CREATE TABLE bigserial (id bigserial PRIMARY KEY, title text);
                CREATE TABLE next_id (id bigint PRIMARY KEY DEFAULT firnid.next_id(), title text);
                CREATE TABLE other_layout (id bigint PRIMARY KEY DEFAULT firnid.next_id('regional', 3), title text)""".formatted(database.name()));
        System.out.println(" 32 clients, one row to a transaction");
        compare(database, "thousand rows/s", SqlKeyInserts::clients, "at least 0.65");
        System.out.println(" one statement of " + BULK_ROWS + " rows");
        compare(database, "s", SqlKeyInserts::bulk, "at most 2");
    }

    private static void compare(TestDatabase database, String unit, Measure measure, String target) throws Exception {
        Map<String, Callable<Double>> contestants = new HashMap<>();
        for (String table : TABLES) {
            contestants.put(table, () -> {
                database.execute("TRUNCATE " + table);
                return measure.of(database, table);
            });
        }
        Map<String, Figure> figures = Figure.inRounds(1, 9, unit, contestants);
        named(figures, "next_id").printOver(named(figures, "bigserial"), target);
        named(figures, "other_layout").printOver(named(figures, "bigserial"), "");
    }

    private static String insert(String table) {
        return "INSERT INTO " + table + " (title) SELECT 'A title of ordinary length'";
    }

    private static double bulk(TestDatabase database, String table) throws Exception {
        return Figure.seconds(() -> database.execute(insert(table) + " FROM generate_series(1, " + BULK_ROWS + ")"));
    }

    /** pgbench takes little of the processors for itself, so it flatters neither side. */
    private static double clients(TestDatabase database, String table) throws IOException, InterruptedException {
        Path script = Files.writeString(Files.createTempFile("firnid-pgbench", ".sql"), insert(table));
        try {
            ProcessBuilder pgbench = new ProcessBuilder(
                    Programs.require("pgbench").toString(),
                    "--no-vacuum",
                    "--protocol=prepared",
                    "--client=32",
                    "--jobs=2",
                    "--time=2",
                    "--file=" + script,
                    database.url().substring("jdbc:".length()));
            pgbench.environment().putAll(Map.of("PGUSER", database.user(), "PGPASSWORD", database.password()));
            Process process = pgbench.redirectErrorStream(true).start();
            String output = process.inputReader().lines().collect(Collectors.joining("\n"));
            Matcher rate = RATE.matcher(output);
            if (process.waitFor() != 0 || !rate.find()) {
                throw new IllegalStateException("pgbench failed:\n" + output);
            }
            return Double.parseDouble(rate.group(1)) / 1e3;
        } finally {
            Files.delete(script);
        }
    }
}
