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
     * <p>etcd tells no time, so a clock that is already wrong when the generator is built goes unnoticed. No ID
     * repeats then, but the machine ID is out of use until that time. If such a node raised the fence, lower {@code fence}
     * in the namespace's record by hand. etcd counts leases in whole seconds and restarts them when it elects a leader, so
     * a crashed node's machine ID can stay held for longer than its lease.
     *
     * <p>A client of your own may recover more slowly than the one that the settings make, which talks to one member at
     * a time. jetcd spreads calls over all members, so one that hangs can fail every renewal.
     */
    public static MachineIds in(Client client) {
        Objects.requireNonNull(client, "client");
        return MachineIds.leasedFrom(() -> EtcdStore.borrowing(client));
    }
}
