package io.firnid.jdbc.internal;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Map;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * Has PostgreSQL's driver end a connection attempt that hangs. What the user has set for the application's connections is
 * left as it is. Other drivers and wrappers get no timeouts, since some read the same names in other units.
 */
final class DriverTimeouts {
    private static final String UNPOOLED = "org.postgresql.ds.PGSimpleDataSource";

    private static final String SECONDS = Integer.toString(LeaseConnection.TIMEOUT_MILLIS / 1000);

    /** A loginTimeout ends nothing: the driver returns, and leaves a thread of its own waiting on the socket. */
    private static final Map<String, String> TIMEOUTS =
            Map.of("connectTimeout", SECONDS, "socketTimeout", SECONDS, "loginTimeout", "0");

    private DriverTimeouts() {}

    /** The URL with the timeouts. Of two parameters with one name, the driver takes the last. */
    static String on(String url) {
        if (!url.startsWith("jdbc:postgresql:")) {
            return url;
        }
        return TIMEOUTS.entrySet().stream()
                .map(timeout -> timeout.getKey() + "=" + timeout.getValue())
                .collect(Collectors.joining("&", url + (url.contains("?") ? "&" : "?"), ""));
    }

    /** A copy with the timeouts, of the driver's own data source. Any other, even a subclass, is returned as it is. */
    static DataSource on(DataSource given) throws SQLException {
        return isUnpooled(given.getClass().getName()) ? DataSourceCopy.of(given) : given;
    }

    /** Whether this names the driver's own data source, and that class is in sight. */
    static boolean isUnpooled(@Nullable String className) {
        return UNPOOLED.equals(className) && PgJdbc.visible(UNPOOLED);
    }

    /** A new data source of that class, with no settings. */
    static DataSource unpooled() {
        return DataSourceCopy.blank();
    }

    /** Only this class names the driver's types. */
    private static final class DataSourceCopy extends PGSimpleDataSource {
        private static final long serialVersionUID = 1;

        static DataSource blank() {
            return new PGSimpleDataSource();
        }

        static DataSource of(DataSource given) throws SQLException {
            if (!(given instanceof PGSimpleDataSource original)) {
                return given;
            }
            DataSourceCopy copy = new DataSourceCopy();
            try {
                copy.initializeFrom(original);
            } catch (IOException | ClassNotFoundException e) {
                throw new SQLException("The data source's settings could not be copied.", e);
            }
            for (Map.Entry<String, String> timeout : TIMEOUTS.entrySet()) {
                copy.setProperty(timeout.getKey(), timeout.getValue());
            }
            return copy;
        }

        /** HikariCP calls this. */
        @Override
        public void setLoginTimeout(int ignored) {}
    }
}
