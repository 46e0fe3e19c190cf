package io.firnid.internal.lease;

import io.firnid.SnowflakeStatus;
import io.firnid.internal.Node;
import io.firnid.internal.issue.Events;
import io.firnid.internal.issue.Issuer;
import io.firnid.lease.LeaseStore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps an issuer supplied with ranges for as long as the generator is open. */
public sealed interface MachineSource permits Renewer, FixedMachineSource {
    String CLOSED = "The generator is closed. Close it only at shutdown, after everything that saves rows.";

    /** Returns once the issuer has its first range. */
    static MachineSource start(
            Node node, @Nullable Supplier<? extends LeaseStore> store, Issuer issuer, Events events) {
        if (node.layout().datacenterBits() > 0 && node.region() == null) {
            events.warn(
                    "region",
                    "The layout has datacenter bits but no region is set, so this node is in datacenter 0."
                            + " Before a second region starts, set firnid.region and firnid.regions.<name> everywhere.");
        }
        return store == null
                ? new FixedMachineSource(node, issuer, events)
                : Renewer.start(node, store, issuer, events);
    }

    SnowflakeStatus status();

    void close();
}
