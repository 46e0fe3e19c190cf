package io.firnid.jdbc.internal;

import io.firnid.ConfigurationException;
import io.firnid.Layout;
import io.firnid.LeaseException;
import io.firnid.jdbc.FirnidSchema;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import javax.sql.DataSource;

/** Holds an application to the layout of its database's keys, which a lease store elsewhere knows nothing of. */
public final class RecordedLayout {
    private RecordedLayout() {}

    /** Refuses a layout other than the recorded one. A database that records none, or is not PostgreSQL, passes. */
    public static void require(DataSource database, String namespace, Layout layout) {
        Optional<Layout> recorded = read(database, namespace);
        if (recorded.isPresent() && !recorded.get().equals(layout)) {
            throw new ConfigurationException("The database's keys in the namespace " + namespace + " have the layout "
                    + recorded.get() + ", but this application has " + layout + ". Set firnid.layout=" + recorded.get()
                    + ".");
        }
    }

    private static Optional<Layout> read(DataSource database, String namespace) {
        try (Connection connection = database.getConnection()) {
            if (!PostgresStore.PRODUCT.equals(connection.getMetaData().getDatabaseProductName())) {
                return Optional.empty();
            }
            return FirnidSchema.layout(connection, namespace);
        } catch (SQLException e) {
            throw new LeaseException("The database did not tell the layout of its keys: " + e.getMessage(), e);
        }
    }
}
