package io.firnid.internal.lease;

import io.firnid.SnowflakeStatus;
import io.firnid.Witness;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

record StatusSnapshot(
        boolean ready,
        Optional<String> problem,
        String namespace,
        int datacenter,
        OptionalInt machineId,
        long issued,
        Optional<Duration> leaseTimeLeft,
        Optional<Duration> clockOffset,
        OptionalInt machineIdsInUse,
        List<Witness> witnesses)
        implements SnowflakeStatus {}
