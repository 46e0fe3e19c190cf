package io.firnid.internal.lease;

import io.firnid.ConfigurationException;
import io.firnid.LeaseException;
import io.firnid.Witness;
import io.firnid.internal.Node;
import io.firnid.internal.Ticker;
import io.firnid.internal.issue.Events;
import io.firnid.internal.issue.Issuer;
import io.firnid.internal.lease.StoreClock.Reading;
import io.firnid.internal.lease.Vacancies.Vacancy;
import io.firnid.lease.LeaseRecord;
import io.firnid.lease.LeaseStore;
import io.firnid.lease.NamespaceRecord;
import io.firnid.lease.StoreView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Claims, renews and releases one node's lease: a machine ID and a range of time.
 *
 * <p>The store keeps a ceiling for each machine ID, and five rules make the ranges of successive holders disjoint:
 *
 * <ol>
 *   <li>No ID has a time above its node's ceiling. The issuer checks this for each new millisecond.
 *   <li>A new holder issues only above the ceiling that it found.
 *   <li>A ceiling reaches the issuer only after the store has acknowledged it.
 *   <li>Each claim has a fresh token, and only that token renews or releases, by compare-and-set.
 *   <li>Renewals only raise the ceiling. A release lowers it to the last millisecond used, never below the one found,
 *       and only once the issuer is sealed.
 * </ol>
 *
 * <p>None of them mentions a clock or a timeout, so those decide only whether a node can issue, not what. One thread
 * runs the protocol; any thread may read the volatile fields.
 */
public final class LeaseProtocol {
    private static final int CLAIMS_PER_READ = 16;
    private static final int RENEWALS_PER_CENSUS = 10;
    private static final int READS_PER_STEP = 5;
    private static final Witness RUNNING_NODES =
            Witness.of("running-nodes", true, "A running node notices that the store has forgotten its last renewal.");

    /** The machine ID that the issuer is open for, until the monotonic deadline. */
    record Holding(int machine, long deadline) {}

    private record StoreRead(StoreView view, NamespaceRecord namespace, Reading time, long startedNanos) {}

    final Node node;
    final Issuer issuer;
    final Events events;
    final Ticker ticker;
    private final LeaseStore store;
    private final String holder;
    private final Supplier<String> nonces;
    private final StoreClock storeClock;
    private @Nullable Lease lease;
    private @Nullable Lease lostLease;
    private boolean joined;
    private long renewals;

    volatile @Nullable Holding holding;
    volatile Optional<Duration> clockOffset = Optional.empty();
    volatile OptionalInt machineIdsInUse = OptionalInt.empty();
    volatile List<Witness> witnesses = List.of();

    /** {@code nonces} gives texts that no other node will draw; {@code holder} names this node to people. */
    public LeaseProtocol(
            Node node,
            LeaseStore store,
            Issuer issuer,
            Events events,
            Ticker ticker,
            String holder,
            Supplier<String> nonces) {
        this.node = node;
        this.store = store;
        this.issuer = issuer;
        this.events = events;
        this.ticker = ticker;
        this.holder = holder;
        this.nonces = nonces;
        storeClock = new StoreClock(node, ticker);
    }

    /** Renews the lease, or claims one. Returns null on success, or what stood in the way of a claim. */
    @Nullable
    Vacancies renewOrClaim() {
        Lease current = lease;
        return current != null && renew(current) ? null : claim();
    }

    /** Also confirms a claim whose reply was lost. Returns false if the lease is no longer this node's. */
    private boolean renew(Lease current) {
        for (int attempt = 0; attempt < READS_PER_STEP; attempt++) {
            boolean census = ++renewals % RENEWALS_PER_CENSUS == 0;
            StoreRead read = readStore(census ? null : current.machine);
            if (census) {
                machineIdsInUse = OptionalInt.of(vacancies(read).inUse());
            }
            StoreView.Entry entry = entryOf(read.view(), current.machine);
            if (entry == null) {
                return lose(current, "its lease record is gone");
            }
            if (!current.owns(entry.lease())) {
                return lose(
                        current,
                        entry.lease().token().equals(current.token)
                                ? "a clone of this process has renewed its lease"
                                : "its lease was given up or has passed to another holder");
            }
            if (!entry.live()) {
                return lose(current, "its lease expired");
            }
            // A restore can bring a lapsed record back to life, and forget the holder who came after it.
            if (read.time().store() >= current.safeUntil && read.namespace().fence() > current.ceiling) {
                return lose(current, "its lease ran out, and the store may have lost a later claim");
            }
            if (write(current, entry.lease(), read)) {
                if (read.time().ahead()) {
                    throw read.time().refusal();
                }
                return true;
            }
        }
        throw new LeaseException("The lease record keeps changing. Check that nothing but Firnid writes to the store.");
    }

    private @Nullable Vacancies claim() {
        StoreRead read = readStore(node.pinned());
        Vacancies vacancies = vacancies(read);
        List<Vacancy> choices = new ArrayList<>();
        if (lostLease != null && read.time().store() < lostLease.safeUntil) {
            choices.addAll(vacancies.own(lostLease.machine));
        }
        choices.addAll(vacancies.lowest(CLAIMS_PER_READ));
        if (read.time().ahead()) {
            throw read.time().refusal();
        }
        for (Vacancy vacancy : choices) {
            LeaseRecord stored = vacancy.stored();
            Lease claimed =
                    new Lease(vacancy.machine(), nonces.get(), vacancy.floor(), stored == null ? 0 : stored.revision());
            // Kept even if the write throws: it may have taken effect, and the next step finds out.
            lease = claimed;
            if (write(claimed, stored, read)) {
                lostLease = null;
                machineIdsInUse = OptionalInt.of(vacancies.inUse() + 1);
                // A pinned claim has read only its own record, so the first renewal counts the others.
                renewals = node.pinned() == null ? 0 : -1;
                return null;
            }
            lease = null;
        }
        return vacancies;
    }

    /** Writes a claim or a renewal, and on success hands the new ceiling to the issuer. */
    private boolean write(Lease current, @Nullable LeaseRecord stored, StoreRead read) {
        long duration = node.leaseDuration().toMillis();
        // A clock that is ahead keeps its machine ID, so that operators see its offset, but gets no more time.
        long wanted = read.time().ahead() ? current.ceiling : read.time().node() + duration;
        long ceiling = Math.max(wanted, Math.max(current.ceiling, stored == null ? wanted : stored.ceiling()));
        LeaseRecord next = record(current, stored, ceiling, read.time().offset());
        current.sending(next);
        if (!store.write(node.namespace(), stored, next, node.leaseDuration())) {
            return false;
        }
        current.acknowledged(
                next, read.time().store() + duration, read.namespace().fence());
        boolean wasOpen = holding != null;
        holding = new Holding(
                current.machine, read.startedNanos() + node.leaseDuration().toNanos());
        if (wasOpen) {
            issuer.extend(current.ceiling);
        } else {
            issuer.open(current.machine, current.floor, current.ceiling);
            events.acquired(node, current.machine);
        }
        return true;
    }

    /** Seals the issuer and gives the machine ID back, with the time that was not used. */
    void release() {
        long lastUsed = issuer.seal();
        holding = null;
        Lease current = lease;
        lease = null;
        for (int attempt = 0; current != null && attempt < READS_PER_STEP; attempt++) {
            StoreView.Entry entry =
                    entryOf(store.read(node.namespace(), node.datacenter(), current.machine), current.machine);
            if (entry == null || !current.owns(entry.lease())) {
                return;
            }
            long ceiling = Math.max(current.floor, Math.min(lastUsed, current.ceiling));
            LeaseRecord next =
                    record(current, entry.lease(), ceiling, entry.lease().clockOffset());
            if (store.write(node.namespace(), entry.lease(), next, Duration.ZERO)) {
                return;
            }
        }
    }

    /** Stops issuing once the lease must have run out. The record may still be this node's, so it is not forgotten. */
    void sealIfOverdue() {
        Holding held = holding;
        if (held != null && ticker.nanoTime() - held.deadline() >= 0) {
            stopIssuing("its lease ran out before it could be renewed");
        }
    }

    private boolean lose(Lease current, String reason) {
        stopIssuing(reason);
        lease = null;
        lostLease = current;
        return false;
    }

    private void stopIssuing(String reason) {
        Holding held = holding;
        issuer.seal();
        holding = null;
        if (held != null) {
            events.lost(held.machine(), reason);
        }
    }

    /** Reads one lease, or all, after making sure that the namespace's record admits this node. */
    private StoreRead readStore(@Nullable Integer machine) {
        for (int attempt = 0; attempt < READS_PER_STEP; attempt++) {
            long started = ticker.nanoTime();
            long asked = node.clock().millis();
            StoreView view = machine == null
                    ? store.read(node.namespace())
                    : store.read(node.namespace(), node.datacenter(), machine);
            Reading time = storeClock.read(view);
            if (attempt == 0 && time.ahead() && asked - time.store() <= StoreClock.MAX_LEAD) {
                // The process may only have been paused while the answer was on its way.
                continue;
            }
            clockOffset = time.told() ? Optional.of(Duration.ofMillis(time.offset())) : Optional.empty();
            issuer.waitPolicy().latestPlausibleTime(time.store() + StoreClock.MAX_LEAD);
            if (!joined) {
                issuer.waitPolicy().requireInsideLayout(time.node());
            }
            noteWitnesses();
            NamespaceRecord required = requiredNamespace(view, time);
            if (required.equals(view.namespace()) || store.write(node.namespace(), view.namespace(), required)) {
                joined = true;
                if (required.fence() > Math.max(fence(view), time.store())) {
                    events.fenced(node, required.fence());
                }
                return new StoreRead(view, required, time, started);
            }
        }
        throw new LeaseException("The record of the namespace " + node.namespace()
                + " keeps changing. Check that nothing but Firnid writes to the store.");
    }

    private NamespaceRecord requiredNamespace(StoreView view, Reading time) {
        try {
            NamespaceRecord required = NamespaceAdmission.required(node, view, time.store(), joined, sawLoss(view));
            if (!joined) {
                NamespaceAdmission.requireRegion(node, required);
            }
            return required;
        } catch (ConfigurationException e) {
            stopIssuing("the namespace's record no longer admits this node");
            throw e;
        }
    }

    /** While this node has a lease, every read covers that lease's record. */
    private boolean sawLoss(StoreView view) {
        Lease current = lease;
        if (current == null) {
            return false;
        }
        StoreView.Entry entry = entryOf(view, current.machine);
        return current.lostUnnoticed(entry == null ? null : entry.lease(), fence(view));
    }

    private static long fence(StoreView view) {
        NamespaceRecord namespace = view.namespace();
        return namespace == null ? 0 : namespace.fence();
    }

    private void noteWitnesses() {
        List<Witness> latest = new ArrayList<>(store.witnesses());
        latest.add(RUNNING_NODES);
        if (!latest.equals(witnesses)) {
            witnesses = List.copyOf(latest);
            events.witnesses(latest);
        }
    }

    private Vacancies vacancies(StoreRead read) {
        return new Vacancies(node, read.view(), read.namespace(), read.time().node());
    }

    private StoreView.@Nullable Entry entryOf(StoreView view, int machine) {
        return view.leases().stream()
                .filter(entry -> entry.lease().datacenter() == node.datacenter()
                        && entry.lease().machine() == machine)
                .findAny()
                .orElse(null);
    }

    private LeaseRecord record(Lease current, @Nullable LeaseRecord stored, long ceiling, long offset) {
        long revision = Math.max(current.revision, stored == null ? 0 : stored.revision()) + 1;
        return new StoredLease(
                node.datacenter(), current.machine, current.token, nonces.get(), revision, ceiling, holder, offset);
    }
}
