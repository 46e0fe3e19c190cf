package io.firnid.jdbc.internal;

import io.firnid.ConfigurationException;
import io.firnid.MachineIds;
import io.firnid.internal.UserText;
import io.firnid.jdbc.PostgresLeases;
import io.firnid.lease.LeaseStoreProvider;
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
        return UserText.flag("firnid.postgres.lossless", settings.getOrDefault("lossless", "false"))
                ? PostgresLeases.inLossless(dataSource)
                : PostgresLeases.in(dataSource);
    }
}
