package io.firnid.internal.lease;

import io.firnid.SnowflakeStatus;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;

record Status(
        boolean ready,
        Optional<String> problem,
        String namespace,
        int datacenter,
        OptionalInt machineId,
        long issued,
        Optional<Duration> leaseTimeLeft,
        Optional<Duration> clockOffset,
        OptionalInt machineIdsInUse)
        implements SnowflakeStatus {}
