package io.firnid.faults.simulation;

import io.firnid.ClockPolicy;
import io.firnid.FirnidException;
import io.firnid.LeaseException;
import io.firnid.internal.Node;
import io.firnid.internal.Ticker;
import io.firnid.internal.issue.Events;
import io.firnid.internal.issue.Issuer;
import io.firnid.internal.lease.LeaseKeeper;
import io.firnid.internal.lease.LeaseProtocol;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;

/** One process: the production issuer and lease keeper, with a simulated clock, renewer thread and callers. */
final class SimulatedNode implements InstantSource, Ticker {
    /** Coarse clocks make two nodes meet in one millisecond often, so that an overlap soon shows as a repeated ID. */
    static final int CLOCK_GRAIN = 500;

    private final FirnidException gaveUp = new LeaseException("The caller gave up.");

    private final Simulation world;
    private final Scheduler scheduler;
    private final Issuer issuer;
    private final LeaseKeeper keeper;
    private long highest = -1;
    private long nextStep;
    private boolean stepping;
    private boolean closing;
    private boolean dead;

    final String name;
    final SimulatedStore.Client link;
    long clockSkew;
    long renewerStuckUntil;
    double pauseRate;
    double impatience = 0.8;

    SimulatedNode(Simulation world, String name, Integer pinned, long clockSkew) {
        this.world = world;
        this.name = name;
        this.clockSkew = clockSkew;
        scheduler = world.scheduler;
        link = world.store.new Client();
        ClockPolicy policy = scheduler.oneOf(ClockPolicy.values());
        Node node = new Node(
                world.layout,
                "default",
                null,
                Map.of(),
                pinned,
                Simulation.LEASE,
                this,
                policy,
                Duration.ofMillis(CLOCK_GRAIN));
        Events events = new Events(this);
        issuer = new Issuer(node, this, events);
        keeper = new LeaseKeeper(new LeaseProtocol(
                node, link, issuer, events, this, name, () -> Long.toHexString(scheduler.random.nextLong())));
        issuer.waitPolicy().onDemand(() -> stepIn(50));
        nextStep = Long.MAX_VALUE;
        stepIn(0);
    }

    private void stepIn(long millis) {
        long due = Math.max(scheduler.now() + millis, renewerStuckUntil);
        if (due < nextStep) {
            nextStep = due;
            scheduler.after(due - scheduler.now(), () -> step(due));
        }
    }

    private void step(long due) {
        if (dead || stepping || due != nextStep) {
            return;
        }
        stepping = true;
        long pause = closing ? 0 : keeper.step();
        if (closing) {
            keeper.release();
            dead = true;
        }
        stepping = false;
        nextStep = Long.MAX_VALUE;
        stepIn(Math.max(1, pause / 1_000_000));
    }

    /** Asks for one ID or a few. Returns false if the call was refused. */
    boolean call() {
        long before = highest;
        long[] ids = new long[scheduler.chance(0.2) ? 1 + scheduler.random.nextInt(6) : 1];
        try {
            if (ids.length == 1) {
                ids[0] = issuer.nextId();
            } else {
                issuer.nextIds(ids);
            }
        } catch (FirnidException refusal) {
            return false;
        }
        for (long id : ids) {
            world.check(id > before, () -> name + " issued an ID that does not rise: " + world.layout.decode(id));
            world.issued(this, id);
            before = id;
        }
        highest = Math.max(highest, before);
        return true;
    }

    /** Calls that are under way go on, as they would in a real process. */
    void close() {
        closing = true;
        stepIn(0);
    }

    void crash() {
        dead = true;
        link.cutUntil = Long.MAX_VALUE;
    }

    boolean running() {
        return !dead;
    }

    boolean ready() {
        return keeper.status().ready();
    }

    /** Whether this node holds a lease whose last write the store would lose, and will look at it afresh. */
    boolean wouldMissAWrite() {
        return !dead && !stepping && keeper.status().machineId().isPresent() && link.aheadOfStandby();
    }

    String problem() {
        return keeper.status().problem().orElse("none");
    }

    @Override
    public long millis() {
        long reading = (scheduler.now() + clockSkew) / CLOCK_GRAIN * CLOCK_GRAIN;
        if (scheduler.chance(pauseRate)) {
            scheduler.pass(scheduler.random.nextInt(scheduler.chance(0.2) ? 5000 : 600));
        }
        return reading;
    }

    @Override
    public Instant instant() {
        return Instant.ofEpochMilli(millis());
    }

    @Override
    public long nanoTime() {
        return scheduler.now() * 1_000_000;
    }

    @Override
    public void park(long nanos) {
        // A waiting call holds up every call beneath it on the stack, so most give up early.
        if (scheduler.chance(impatience)) {
            throw gaveUp;
        }
        scheduler.pass(Math.max(nanos / 1_000_000, 100));
    }
}
