package io.firnid.zookeeper;

import io.firnid.MachineIds;
import io.firnid.internal.VisibleModules;
import io.firnid.zookeeper.internal.ZooKeeperStore;
import java.util.Objects;
import org.apache.curator.framework.CuratorFramework;

/** Machine IDs leased from ZooKeeper. The records are persistent nodes under {@code /firnid} and outlive every session. */
public final class ZooKeeperLeases {
    static {
        VisibleModules.from(ZooKeeperLeases.class).forEach(ZooKeeperLeases.class.getModule()::addReads);
    }

    private ZooKeeperLeases() {}

    /**
     * Leases through a started client, with its namespace, ACL provider, authentication and TLS. The client stays yours:
     * close it after the generators.
     *
     * <p>Keep its session timeout under half the lease duration, because a client leaves a silent server only after two
     * thirds of that timeout. A lease survives the loss of its session.
     */
    public static MachineIds in(CuratorFramework client) {
        Objects.requireNonNull(client, "client");
        return MachineIds.leasedFrom(() -> ZooKeeperStore.borrowing(client));
    }
}
