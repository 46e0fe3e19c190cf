package io.firnid.internal.lease;

import io.firnid.SnowflakeStatus;
import io.firnid.internal.Node;
import io.firnid.internal.Ticker;
import io.firnid.internal.issue.Events;
import io.firnid.internal.issue.Issuer;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicBoolean;

/** A fixed machine ID that nothing guards, or, for a read-only node, none at all. */
final class FixedMachineSource implements MachineSource {
    private final Node node;
    private final Issuer issuer;
    private final AtomicBoolean closed = new AtomicBoolean();

    FixedMachineSource(Node node, Issuer issuer, Events events) {
        this.node = node;
        this.issuer = issuer;
        Integer machine = node.pinned();
        if (machine == null) {
            issuer.waitPolicy()
                    .close(
                            "This node is read-only and issues no IDs. To save rows here, remove firnid.read-only or MachineIds.readOnly().");
            return;
        }
        issuer.waitPolicy().requireInsideLayout(node.clock().millis());
        issuer.open(machine, Long.MIN_VALUE, Long.MAX_VALUE);
        events.warn(
                "unpinned",
                "The machine ID " + machine + " is not pinned in a store or a state file. IDs can repeat"
                        + " if another node has the same number, or if this one restarts with its clock set back.");
        events.acquired(node, machine);
    }

    @Override
    public SnowflakeStatus status() {
        Integer machine = node.pinned();
        Optional<String> problem = machine == null && !closed.get() ? Optional.empty() : issuer.whyNotReady();
        return new StatusSnapshot(
                problem.isEmpty(),
                problem,
                node.namespace(),
                node.datacenter(),
                machine == null || closed.get() ? OptionalInt.empty() : OptionalInt.of(machine),
                issuer.issued(),
                Optional.empty(),
                Optional.empty(),
                OptionalInt.empty(),
                List.of());
    }

    @Override
    public void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        issuer.waitPolicy().close(CLOSED);
        long last = issuer.seal();
        // No record tells a successor where this generator stopped, so let the last millisecond pass.
        for (int naps = 0; naps < 40 && node.clock().millis() == last; naps++) {
            Ticker.SYSTEM.park(500_000);
        }
    }
}
