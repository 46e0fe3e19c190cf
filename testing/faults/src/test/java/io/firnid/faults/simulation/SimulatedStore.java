package io.firnid.faults.simulation;

import io.firnid.LeaseException;
import io.firnid.lease.LeaseRecord;
import io.firnid.lease.LeaseStore;
import io.firnid.lease.NamespaceRecord;
import io.firnid.lease.StoreView;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;

/** One namespace of a store that honours compare-and-set and nothing else, behind a network that loses and delays. */
final class SimulatedStore {
    private final LeaseException noAnswer = new LeaseException("The store did not answer.");
    private final LeaseException readOnly = new LeaseException("The store is read-only.");

    private record Row(LeaseRecord lease, long expiry) {}

    private final Scheduler scheduler;
    private final boolean tellsTime;
    private TreeMap<Integer, Row> rows = new TreeMap<>();
    private NamespaceRecord namespace;
    private TreeMap<Integer, Row> standbyRows = new TreeMap<>();
    private NamespaceRecord standbyNamespace;
    private int timeline;
    private Instant branchedAt;

    /** Rises when every connection ends, which drops the writes that are on their way. */
    private int restarts;

    private long replications;
    private Client firstBack;

    double faultRate;
    long clockSkew;
    long readOnlyUntil;

    SimulatedStore(Scheduler scheduler, boolean tellsTime) {
        this.scheduler = scheduler;
        this.tellsTime = tellsTime;
    }

    private long now() {
        return scheduler.now() + clockSkew;
    }

    void replicate() {
        standbyRows = new TreeMap<>(rows);
        standbyNamespace = namespace;
        replications++;
    }

    /** Loses everything since the last {@link #replicate}, and knows it. */
    void failOver() {
        restore();
        raiseFence();
    }

    /** Moves to a server that has the schema and none of its rows. */
    void moveToEmptyCopy() {
        standbyRows = new TreeMap<>();
        standbyNamespace = null;
        failOver();
    }

    /**
     * Loses everything since the last {@link #replicate}, and does not know it. The given node reaches the store first,
     * and the others once it has written. If it does not, an operator raises the fence and lets them in.
     */
    void forget(Client first) {
        restore();
        firstBack = first;
        int restart = restarts;
        scheduler.after(5000, () -> {
            if (firstBack != null && restart == restarts) {
                raiseFence();
            }
        });
    }

    boolean admitsAll() {
        return firstBack == null;
    }

    private void restore() {
        rows = new TreeMap<>(standbyRows);
        namespace = standbyNamespace;
        restarts++;
        replications++;
    }

    private void raiseFence() {
        timeline++;
        branchedAt = Instant.ofEpochMilli(now());
        firstBack = null;
    }

    /** Lets a lease expire early, which invites a takeover from a live holder. */
    void expire(int machine) {
        rows.computeIfPresent(machine, (unused, row) -> new Row(row.lease(), now()));
    }

    /** One node's connection. */
    final class Client implements LeaseStore {
        private int seenTimeline;
        private int seenRestarts;
        private long replicationsAtLastLease = -1;
        long cutUntil;

        /** Whether the last lease write that was acknowledged to this client is one that the standby lacks. */
        boolean aheadOfStandby() {
            return replicationsAtLastLease == replications;
        }

        @Override
        public StoreView read(String name) {
            travel();
            return reply(view(rows.values()));
        }

        @Override
        public StoreView read(String name, int datacenter, int machine) {
            travel();
            return reply(view(rows.subMap(machine, machine + 1).values()));
        }

        private StoreView view(Collection<Row> wanted) {
            List<StoreView.Entry> entries = new ArrayList<>();
            wanted.forEach(
                    row -> entries.add(new StoreView.Entry(row.lease(), Duration.ofMillis(row.expiry() - now()))));
            seenTimeline = timeline;
            seenRestarts = restarts;
            return new StoreView(
                    tellsTime ? Instant.ofEpochMilli(now()) : null, "t" + timeline, branchedAt, namespace, entries);
        }

        @Override
        public boolean write(String name, NamespaceRecord expected, NamespaceRecord next) {
            return send(() -> {
                boolean matches = Objects.equals(namespace, expected);
                namespace = matches ? next : namespace;
                firstBack = matches ? null : firstBack;
                return matches;
            });
        }

        @Override
        public boolean write(String name, LeaseRecord expected, LeaseRecord next, Duration timeToLive) {
            long replicationsBefore = replications;
            boolean written = send(() -> {
                Row stored = rows.get(next.machine());
                boolean matches = Objects.equals(stored == null ? null : stored.lease(), expected);
                if (matches) {
                    rows.put(next.machine(), new Row(next, now() + timeToLive.toMillis()));
                    firstBack = timeToLive.isZero() ? firstBack : null;
                }
                return matches;
            });
            replicationsAtLastLease = written ? replicationsBefore : replicationsAtLastLease;
            return written;
        }

        private boolean send(BooleanSupplier write) {
            if (scheduler.now() < readOnlyUntil) {
                throw readOnly;
            }
            int sentIn = seenTimeline;
            int sentAfter = seenRestarts;
            BooleanSupplier arrive = () -> sentIn == timeline && sentAfter == restarts && write.getAsBoolean();
            if (scheduler.chance(faultRate)) {
                scheduler.after(scheduler.random.nextInt(6000), () -> {
                    boolean unused = arrive.getAsBoolean();
                });
                throw noAnswer;
            }
            travel();
            return reply(arrive.getAsBoolean());
        }

        private <T> T reply(T result) {
            travel();
            return result;
        }

        private void travel() {
            if (scheduler.chance(faultRate / 10)) {
                scheduler.pass(scheduler.random.nextInt(4000));
            }
            if (scheduler.now() < cutUntil
                    || (firstBack != null && firstBack != this)
                    || scheduler.chance(faultRate / 2)) {
                throw noAnswer;
            }
        }

        @Override
        public void close() {}
    }
}
