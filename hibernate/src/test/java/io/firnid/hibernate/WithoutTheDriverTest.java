package io.firnid.hibernate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.ConfigurationException;
import io.firnid.Snowflake;
import io.firnid.jdbc.PostgresLeases;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.hsqldb.jdbc.JDBCDataSource;
import org.junit.jupiter.api.Test;

class WithoutTheDriverTest {
    public static final class Start implements Supplier<String> {
        @Override
        public String get() {
            JDBCDataSource other = new JDBCDataSource();
            other.setUrl("jdbc:hsqldb:mem:without-the-driver");
            try (Snowflake ids =
                    Snowflake.builder().machineIds(PostgresLeases.in(other)).build()) {
                return "Started with " + ids.nextId();
            } catch (ConfigurationException e) {
                return e.getMessage();
            }
        }
    }

    @Test
    void anApplicationOnAnotherDatabaseIsToldWhatToSetThoughItHasNoPostgresDriver() throws Exception {
        List<URL> jars = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (!Path.of(entry).getFileName().toString().startsWith("postgresql-")) {
                jars.add(Path.of(entry).toUri().toURL());
            }
        }
        try (URLClassLoader loader =
                new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            assertThatThrownBy(() -> loader.loadClass("org.postgresql.Driver"))
                    .isInstanceOf(ClassNotFoundException.class);
            Supplier<?> start = (Supplier<?>)
                    loader.loadClass(Start.class.getName()).getConstructor().newInstance();
            assertThat(start.get()).asString().contains("this database is HSQL", "firnid.machine-id");
        }
    }
}
