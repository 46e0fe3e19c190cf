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

    private record Row(LeaseRecord lease, long expiry) {}

    private final Scheduler scheduler;
    private final boolean tellsTime;
    private TreeMap<Integer, Row> rows = new TreeMap<>();
    private NamespaceRecord namespace;
    private TreeMap<Integer, Row> standbyRows = new TreeMap<>();
    private NamespaceRecord standbyNamespace;
    private int timeline;
    private Instant branchedAt;

    double faultRate;
    long clockSkew;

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
    }

    /** Loses everything since the last {@link #replicate}. */
    void failOver() {
        rows = new TreeMap<>(standbyRows);
        namespace = standbyNamespace;
        timeline++;
        branchedAt = Instant.ofEpochMilli(now());
    }

    /** Lets a lease expire early, which invites a takeover from a live holder. */
    void expire(int machine) {
        rows.computeIfPresent(machine, (unused, row) -> new Row(row.lease(), now()));
    }

    /** One node's connection. */
    final class Client implements LeaseStore {
        private int seenTimeline;
        long cutUntil;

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
            return new StoreView(
                    tellsTime ? Instant.ofEpochMilli(now()) : null, "t" + timeline, branchedAt, namespace, entries);
        }

        @Override
        public boolean write(String name, NamespaceRecord expected, NamespaceRecord next) {
            return send(() -> {
                boolean matches = Objects.equals(namespace, expected);
                namespace = matches ? next : namespace;
                return matches;
            });
        }

        @Override
        public boolean write(String name, LeaseRecord expected, LeaseRecord next, Duration timeToLive) {
            return send(() -> {
                Row stored = rows.get(next.machine());
                boolean matches = Objects.equals(stored == null ? null : stored.lease(), expected);
                if (matches) {
                    rows.put(next.machine(), new Row(next, now() + timeToLive.toMillis()));
                }
                return matches;
            });
        }

        private boolean send(BooleanSupplier write) {
            int sentIn = seenTimeline;
            BooleanSupplier arrive = () -> sentIn == timeline && write.getAsBoolean();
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
            if (scheduler.now() < cutUntil || scheduler.chance(faultRate / 2)) {
                throw noAnswer;
            }
        }

        @Override
        public void close() {}
    }
}
