package io.firnid.jdbc.internal;

import io.firnid.ConfigurationException;
import io.firnid.LeaseException;
import io.firnid.MachineIds;
import io.firnid.jdbc.PostgresLeases;
import io.firnid.lease.LeaseStoreProvider;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The store named {@code postgres}: the application's own database. */
public final class PostgresProvider implements LeaseStoreProvider {
    @Override
    public String name() {
        return "postgres";
    }

    @Override
    public MachineIds machineIds(Map<String, String> settings, @Nullable DataSource dataSource) {
        if (dataSource == null) {
            throw new ConfigurationException("There is no DataSource to lease a machine ID from. Configure one, or set "
                    + PostgresStore.ALTERNATIVES);
        }
        return PostgresLeases.in(dataSource);
    }

    @Override
    public boolean supports(DataSource dataSource) {
        try (Connection connection = dataSource.getConnection()) {
            return PostgresStore.PRODUCT.equals(connection.getMetaData().getDatabaseProductName());
        } catch (SQLException e) {
            throw new LeaseException(
                    "The database, where the machine ID would be pinned, does not answer: " + e.getMessage()
                            + " Start it, or set firnid.store to file or none.",
                    e);
        }
    }
}
