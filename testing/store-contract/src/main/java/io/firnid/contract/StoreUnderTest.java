package io.firnid.contract;

import io.firnid.MachineIds;
import io.firnid.lease.LeaseStore;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.ResourceLock;

/** What the contracts need of a store. Their tests mostly wait, so they run side by side, each in its own namespace. */
@Execution(ExecutionMode.CONCURRENT)
@ExtendWith(Trial.Resolver.class)
@ResourceLock(providers = Crowds.class)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Timeout(300)
public interface StoreUnderTest {
    /** A new instance of the store. All instances see the same records. */
    LeaseStore open();

    /** Machine IDs leased from the store. */
    default MachineIds leases() {
        return MachineIds.leasedFrom(this::open);
    }

    /** Whether the store has a clock of its own to tell. */
    default boolean tellsTime() {
        return true;
    }
}
