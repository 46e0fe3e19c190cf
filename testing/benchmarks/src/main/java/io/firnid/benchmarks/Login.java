package io.firnid.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.firnid.testkit.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.postgresql.ds.PGSimpleDataSource;

/** Hands the database to a child JVM through a private file, since a command line is there for all to read. */
public final class Login {
    private static final String PROPERTY = "benchmark.login";

    private Login() {}

    /** The JVM option under which {@link #dataSource} finds this database. */
    public static String option(TestDatabase database) throws IOException {
        Path file = Files.createTempFile("firnid-login", "");
        file.toFile().deleteOnExit();
        Files.writeString(
                file,
                database.url() + "?user=" + URLEncoder.encode(database.user(), UTF_8) + "&password="
                        + URLEncoder.encode(database.password(), UTF_8));
        return "-D" + PROPERTY + "=" + file;
    }

    public static PGSimpleDataSource dataSource() {
        PGSimpleDataSource source = new PGSimpleDataSource();
        try {
            source.setUrl(Files.readString(Path.of(Objects.requireNonNull(System.getProperty(PROPERTY)))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return source;
    }
}
