package io.firnid.etcd;

import io.etcd.jetcd.Client;
import io.firnid.MachineIds;
import io.firnid.etcd.internal.EtcdStore;
import io.firnid.internal.VisibleModules;
import java.util.Objects;

/** Machine IDs leased from etcd. The records are keys under {@code /firnid/} and outlive every etcd lease. */
public final class EtcdLeases {
    static {
        VisibleModules.from(EtcdLeases.class).forEach(EtcdLeases.class.getModule()::addReads);
    }

    private EtcdLeases() {}

    /**
     * Leases through the given client, with its namespace, credentials and TLS. The client stays yours: close it after
     * the generators.
     *
     * <p>etcd tells no time, so a clock that is already wrong when the generator is built goes unnoticed.
     */
    public static MachineIds in(Client client) {
        Objects.requireNonNull(client, "client");
        return MachineIds.leasedFrom(() -> EtcdStore.borrowing(client));
    }
}
