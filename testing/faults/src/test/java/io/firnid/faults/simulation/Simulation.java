package io.firnid.faults.simulation;

import io.firnid.Layout;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;

/** One schedule: a fleet under random faults, then a calm in which every node must recover. A seed replays exactly. */
public final class Simulation {
    static final Duration LEASE = Duration.ofSeconds(3);
    private static final long YEAR = Duration.ofDays(365).toMillis();
    private static final long LEAD = 15_000;
    private static final int STORE_JUMP = 20_000;

    /** Held here because the logging framework keeps only weak references to loggers. */
    private static final Logger LOG = Logger.getLogger("io.firnid");

    /** What the store does besides losing messages. The fence after a failover trusts the store's clock and its expiry. */
    private enum StoreKind {
        STEADY,
        ERRATIC,
        FAILING_OVER,
        MOVING,
        FORGETTING,
        TIMELESS
    }

    final Scheduler scheduler;
    final SimulatedStore store;
    final Layout layout;
    private final long seed;
    private final Random random;
    private final StoreKind kind;
    private final boolean pinned;
    private final SimulatedNode[] nodes;
    private final Map<Long, String> issuers = new HashMap<>();
    private final double pauseRate;
    private boolean calm;
    private int started;
    private long digest;
    private long furthestLead;

    private Simulation(long seed, Layout layout, int mostNodes, int fewestNodes) {
        this.seed = seed;
        this.layout = layout;
        scheduler = new Scheduler(seed);
        random = scheduler.random;
        kind = scheduler.oneOf(StoreKind.values());
        pinned = scheduler.chance(0.25);
        store = new SimulatedStore(scheduler, kind != StoreKind.TIMELESS);
        nodes = new SimulatedNode[random.nextInt(fewestNodes, mostNodes + 1)];
        // A pause stops the whole stack of calls beneath it, so a large fleet gets fewer for each node.
        double intensity = random.nextDouble() * Math.min(1, 4.0 / nodes.length);
        store.faultRate = 0.15 * intensity;
        pauseRate = 0.01 * intensity;
    }

    /** What a schedule did: a digest of every ID in order, their number, and the number of processes started. */
    public record Outcome(long digest, int ids, int processes) {}

    /** Two machine IDs for one or two nodes, or six for up to five, so that IDs change hands all the time. */
    public static Outcome smallFleet(long seed) {
        return seed % 2 == 0
                ? new Simulation(seed, Layout.parse("41/0/2/3"), 2, 1).run(40, 500)
                : new Simulation(seed, Layout.parse("41/0/3/3"), 5, 2).run(40, 500);
    }

    static Outcome thousandNodes(long seed) {
        return new Simulation(seed, Layout.parse("41/0/10/3"), 1000, 1000).run(4000, 3);
    }

    private Outcome run(int actions, int meanGap) {
        Level level = LOG.getLevel();
        LOG.setLevel(Level.OFF);
        try {
            for (int slot = 0; slot < nodes.length; slot++) {
                start(slot);
            }
            long at = 0;
            for (int i = 0; i < actions; i++) {
                at += random.nextInt(2 * meanGap);
                scheduler.after(at, this::act);
            }
            scheduler.pass(at);
            check(furthestLead <= furthestCeiling(), () -> "an ID was " + furthestLead + " ms ahead of true time");
            recover();
            return new Outcome(digest, issuers.size(), started);
        } finally {
            LOG.setLevel(level);
        }
    }

    private void start(int slot) {
        long skew = scheduler.chance(0.5) ? 0 : random.nextInt(-3000, 3000);
        nodes[slot] = new SimulatedNode(this, "node " + started++, pinned ? slot : null, skew);
        nodes[slot].pauseRate = pauseRate;
        keepCalling(nodes[slot]);
    }

    private void keepCalling(SimulatedNode node) {
        scheduler.after(random.nextInt(2 * SimulatedNode.CLOCK_GRAIN), () -> {
            if (!calm && node.running()) {
                keepCalling(node);
                node.call();
            }
        });
    }

    private void act() {
        if (calm) {
            return;
        }
        int slot = random.nextInt(nodes.length);
        SimulatedNode node = nodes[slot];
        switch (random.nextInt(11)) {
            case 0, 1 -> node.clockSkew += random.nextInt(-4000, 4000);
            case 2 -> node.clockSkew = scheduler.chance(0.2) ? (random.nextBoolean() ? YEAR : -YEAR) : 0;
            case 3 -> node.link.cutUntil = scheduler.now() + random.nextInt(8000);
            case 4 -> node.renewerStuckUntil = scheduler.now() + random.nextInt(8000);
            case 5 -> {
                node.crash();
                start(slot);
            }
            case 6, 7 -> {
                node.close();
                start(slot);
            }
            case 8 -> {
                // The old process lives on for a while beside its replacement.
                start(slot);
                scheduler.after(random.nextInt(5000), node::close);
            }
            default -> disturbStore();
        }
    }

    private void disturbStore() {
        if (scheduler.chance(nodes.length > 100 ? 0.002 : 0.15)) {
            store.readOnlyUntil = scheduler.now() + random.nextInt(8000);
        } else if (kind == StoreKind.FAILING_OVER || kind == StoreKind.MOVING || kind == StoreKind.FORGETTING) {
            if (scheduler.chance(nodes.length > 100 ? 0.998 : 0.7)) {
                store.replicate();
            } else {
                loseWrites();
            }
        } else if (kind == StoreKind.ERRATIC && random.nextBoolean()) {
            store.clockSkew = random.nextInt(-STORE_JUMP, STORE_JUMP);
        } else if (kind != StoreKind.STEADY) {
            store.expire(random.nextInt(layout.databaseMachine()));
        }
    }

    private void loseWrites() {
        if (kind == StoreKind.FAILING_OVER) {
            store.failOver();
        } else if (kind == StoreKind.MOVING) {
            store.moveToEmptyCopy();
        } else if (store.admitsAll()) {
            Arrays.stream(nodes)
                    .filter(SimulatedNode::wouldMissAWrite)
                    .findFirst()
                    .ifPresent(node -> store.forget(node.link));
        }
    }

    private void recover() {
        calm = true;
        store.faultRate = 0;
        store.clockSkew = 0;
        store.readOnlyUntil = 0;
        for (SimulatedNode node : nodes) {
            node.clockSkew = 0;
            node.pauseRate = 0;
            node.impatience = 0;
            node.link.cutUntil = 0;
        }
        // The furthest ceiling, then a lease and a stuck renewer for whoever was about to stop.
        scheduler.pass(furthestCeiling() + LEASE.toMillis() + 8000);
        for (SimulatedNode node : nodes) {
            check(node.call(), () -> node.name + " did not recover: " + node.problem());
        }

        // A read-only spell, shorter or longer than a lease, after which no caller has to wake a renewer.
        int spell = random.nextInt(2 * (int) LEASE.toMillis());
        store.readOnlyUntil = scheduler.now() + spell;
        scheduler.pass(spell + LEASE.toMillis());
        for (SimulatedNode node : nodes) {
            check(node.ready(), () -> node.name + " was not ready a lease after a read-only spell: " + node.problem());
        }
    }

    private long furthestCeiling() {
        long doubt = kind == StoreKind.ERRATIC || kind == StoreKind.TIMELESS ? STORE_JUMP : 0;
        return LEAD + LEASE.toMillis() + doubt;
    }

    void issued(SimulatedNode node, long id) {
        String earlier = issuers.put(id, node.name);
        check(earlier == null, () -> node.name + " repeated an ID of " + earlier + ": " + layout.decode(id));
        digest = digest * 31 + id;
        furthestLead = Math.max(furthestLead, layout.decode(id).time().toEpochMilli() - scheduler.now());
    }

    void check(boolean holds, Supplier<String> otherwise) {
        if (!holds) {
            throw new AssertionError("Seed " + seed + " (" + kind + "): " + otherwise.get());
        }
    }
}
