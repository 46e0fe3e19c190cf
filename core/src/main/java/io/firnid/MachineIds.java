package io.firnid;

import io.firnid.internal.UserText;
import io.firnid.internal.lease.StateFile;
import io.firnid.lease.LeaseStore;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where a generator gets its machine ID: leased from a store ({@code PostgresLeases.in(dataSource)}), or a fixed number,
 * which may be pinned in a store. Immutable; one value may serve many generators.
 */
public final class MachineIds {
    private final @Nullable Integer fixed;
    private final @Nullable Supplier<? extends LeaseStore> store;

    private MachineIds(@Nullable Integer fixed, @Nullable Supplier<? extends LeaseStore> store) {
        this.fixed = fixed;
        this.store = store;
    }

    /**
     * A machine ID that you keep unique yourself. Unless it is {@linkplain #pinnedIn pinned}, nothing detects a second
     * node with the same number, or a restart with the clock set back.
     */
    public static MachineIds fixed(int machineId) {
        if (machineId < 0) {
            throw new ConfigurationException("The machine ID " + machineId + " is negative. Use a number from 0 up.");
        }
        return new MachineIds(machineId, null);
    }

    /** The {@linkplain #fixed fixed} machine ID in the environment variable {@code FIRNID_MACHINE_ID}. */
    public static MachineIds fromEnvironment() {
        String number = System.getenv("FIRNID_MACHINE_ID");
        if (number == null) {
            throw new ConfigurationException("FIRNID_MACHINE_ID is not set. Set it to this node's machine ID.");
        }
        return fixed(UserText.number("FIRNID_MACHINE_ID", number));
    }

    /**
     * This StatefulSet pod's ordinal plus an offset, as a {@linkplain #fixed fixed} machine ID. The ordinal comes from
     * the environment variable {@code POD_INDEX}, else from the end of {@code POD_NAME}. The host name is never used,
     * since one such as {@code ip-10-0-1-17} only looks like a pod's.
     */
    public static MachineIds podOrdinal(int offset) {
        return fixed(PodOrdinal.in(System.getenv(), offset));
    }

    /** The ordinal at the end of a StatefulSet pod's name, plus an offset, as a {@linkplain #fixed fixed} machine ID. */
    public static MachineIds podOrdinal(String podName, int offset) {
        return fixed(PodOrdinal.of(podName, offset));
    }

    /** No machine ID, for an application that only reads. It touches no store and refuses every call for an ID. */
    public static MachineIds readOnly() {
        return new MachineIds(null, null);
    }

    /**
     * Machine IDs leased from a store of your own. Each generator calls the supplier once, on its renewer thread, and
     * closes the store that it got.
     */
    public static MachineIds leasedFrom(Supplier<? extends LeaseStore> store) {
        return new MachineIds(null, store);
    }

    /** This fixed machine ID, held in the given store, which keeps its ceiling and refuses a second live holder. */
    public MachineIds pinnedIn(MachineIds leases) {
        if (fixed == null || leases.store == null) {
            throw new ConfigurationException("Only a fixed machine ID can be pinned, and only in a store:"
                    + " MachineIds.fixed(7).pinnedIn(PostgresLeases.in(dataSource)).");
        }
        return new MachineIds(fixed, leases.store);
    }

    /** This fixed machine ID, with its ceiling kept in a local file so that a restart repeats no ID. */
    public MachineIds pinnedIn(Path stateFile) {
        return pinnedIn(leasedFrom(() -> new StateFile(stateFile)));
    }

    @Nullable
    Integer fixedId() {
        return fixed;
    }

    @Nullable
    Supplier<? extends LeaseStore> store() {
        return store;
    }
}
