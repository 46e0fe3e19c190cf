package io.firnid.etcd.internal;

import io.firnid.MachineIds;
import io.firnid.internal.VisibleModules;
import io.firnid.lease.LeaseStoreProvider;
import java.util.Map;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The store named {@code etcd}. Each generator gets a client of its own. */
public final class EtcdProvider implements LeaseStoreProvider {
    static {
        VisibleModules.from(EtcdProvider.class).forEach(EtcdProvider.class.getModule()::addReads);
    }

    @Override
    public String name() {
        return "etcd";
    }

    @Override
    public MachineIds machineIds(Map<String, String> settings, @Nullable DataSource dataSource) {
        EtcdSettings checked = new EtcdSettings(settings);
        return MachineIds.leasedFrom(() -> new EtcdStore(EtcdConnection.owning(checked)));
    }
}
