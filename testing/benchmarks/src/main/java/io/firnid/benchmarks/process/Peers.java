package io.firnid.benchmarks.process;

import java.time.Duration;
import me.ahoo.cosid.machine.InstanceId;
import me.ahoo.cosid.machine.MachineIdLease;
import me.ahoo.cosid.snowflake.ClockSyncSnowflakeId;
import me.ahoo.cosid.snowflake.LeasedSnowflakeId;
import me.ahoo.cosid.snowflake.MillisecondSnowflakeId;
import me.ahoo.cosid.snowflake.SnowflakeId;

/** Other libraries' generators, set up to do the same job. */
final class Peers {
    static final long EPOCH = 946_684_800_000L;

    private Peers() {}

    /** CosId with its lease check on, under a lease that outlasts the run. */
    static SnowflakeId leasedCosId(int machineBits, int sequenceBits) {
        MachineIdLease lease = new MachineIdLease("benchmark", InstanceId.of("node", false), Duration.ofHours(1));
        lease.renew(System.currentTimeMillis());
        return new LeasedSnowflakeId(
                new ClockSyncSnowflakeId(new MillisecondSnowflakeId(EPOCH, 41, machineBits, sequenceBits, 1)), lease);
    }
}
