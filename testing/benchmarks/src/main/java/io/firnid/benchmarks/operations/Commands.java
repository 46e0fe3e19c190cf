package io.firnid.benchmarks.operations;

import io.firnid.benchmarks.Figure;
import io.firnid.testkit.Programs;
import io.firnid.testkit.TestDatabase;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Times the real command, and psql, as processes of their own. */
final class Commands {
    private Commands() {}

    /** The map, which must do with a heap of 64 MB, gets no more. */
    static double firnid(TestDatabase database, String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Programs.ofJdk("java"),
                arguments[0].equals("map") ? "-Xmx64m" : "-Xmx1g",
                "-cp",
                System.getProperty("java.class.path"),
                "io.firnid.cli.Firnid"));
        command.addAll(List.of(arguments));
        return seconds(database, command);
    }

    static double psql(TestDatabase database, String statement) throws Exception {
        return seconds(database, List.of("psql", "-X", "-c", statement));
    }

    private static double seconds(TestDatabase database, List<String> command) throws Exception {
        Path errors = Files.createTempFile("firnid-errors", "");
        URI server = URI.create(database.url().substring("jdbc:".length()));
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(errors.toFile());
        builder.environment()
                .putAll(Map.of(
                        "PGHOST", server.getHost(),
                        "PGPORT", Integer.toString(server.getPort()),
                        "PGDATABASE", database.name(),
                        "PGUSER", database.user(),
                        "PGPASSWORD", database.password()));
        try {
            return Figure.seconds(() -> {
                Process process = builder.start();
                if (!process.waitFor(1, TimeUnit.HOURS) || process.exitValue() != 0) {
                    process.destroyForcibly();
                    throw new IllegalStateException(Files.readString(errors));
                }
            });
        } finally {
            Files.delete(errors);
        }
    }
}
