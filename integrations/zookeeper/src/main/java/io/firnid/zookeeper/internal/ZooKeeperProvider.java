package io.firnid.zookeeper.internal;

import io.firnid.MachineIds;
import io.firnid.internal.VisibleModules;
import io.firnid.lease.LeaseStoreProvider;
import java.util.Map;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The store named {@code zookeeper}. Each generator gets a client of its own. */
public final class ZooKeeperProvider implements LeaseStoreProvider {
    static {
        VisibleModules.from(ZooKeeperProvider.class).forEach(ZooKeeperProvider.class.getModule()::addReads);
    }

    @Override
    public String name() {
        return "zookeeper";
    }

    @Override
    public MachineIds machineIds(Map<String, String> settings, @Nullable DataSource dataSource) {
        ZooKeeperSettings checked = new ZooKeeperSettings(settings);
        return MachineIds.leasedFrom(() -> ZooKeeperStore.owning(checked.newClient()));
    }
}
