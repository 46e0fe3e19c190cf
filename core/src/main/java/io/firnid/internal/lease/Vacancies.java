package io.firnid.internal.lease;

import io.firnid.internal.Node;
import io.firnid.internal.UserText;
import io.firnid.lease.LeaseRecord;
import io.firnid.lease.NamespaceRecord;
import io.firnid.lease.StoreView;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which machine IDs a node could claim, going by one read of the store, and why not if there are none. Pure. */
final class Vacancies {
    /** A machine ID to claim over the given record, for the time above the floor. */
    record Vacancy(int machine, @Nullable LeaseRecord stored, long floor) {}

    private final Node node;
    private final NamespaceRecord namespace;
    private final long now;
    private final Map<Integer, StoreView.Entry> entries = new HashMap<>();

    Vacancies(Node node, StoreView view, NamespaceRecord namespace, long now) {
        this.node = node;
        this.namespace = namespace;
        this.now = now;
        view.leases().stream()
                .filter(entry -> entry.lease().datacenter() == node.datacenter())
                .forEach(entry -> entries.put(entry.lease().machine(), entry));
    }

    /** The lowest machine IDs that nobody holds and whose ceiling is past. */
    List<Vacancy> lowest(int most) {
        return candidates()
                .mapToObj(machine -> vacancy(machine, namespace.fence()))
                .filter(this::open)
                .limit(most)
                .toList();
    }

    /** The machine ID of a lost lease that has not yet run out. No lost claim can concern it, so no fence applies. */
    List<Vacancy> own(int machine) {
        Vacancy vacancy = vacancy(machine, 0);
        return open(vacancy) ? List.of(vacancy) : List.of();
    }

    private IntStream candidates() {
        Integer pinned = node.pinned();
        return pinned == null ? IntStream.range(0, node.layout().databaseMachine()) : IntStream.of(pinned);
    }

    private Vacancy vacancy(int machine, long fence) {
        StoreView.Entry entry = entries.get(machine);
        long floor = fence == 0 ? node.layout().epoch().toEpochMilli() - 1 : fence;
        return entry == null
                ? new Vacancy(machine, null, floor)
                : new Vacancy(
                        machine, entry.lease(), Math.max(floor, entry.lease().ceiling()));
    }

    private boolean open(Vacancy vacancy) {
        StoreView.Entry entry = entries.get(vacancy.machine());
        return (entry == null || !entry.live()) && vacancy.floor() < now;
    }

    /** Whether waiting could help: some holder has not been seen to claim or renew since the earlier look, and time can pass it. */
    boolean worthWaiting(Vacancies earlier) {
        return candidates().anyMatch(machine -> {
            StoreView.Entry entry = entries.get(machine);
            StoreView.Entry before = earlier.entries.get(machine);
            boolean alive = entry != null
                    && entry.live()
                    && (before == null
                            || !before.lease().stamp().equals(entry.lease().stamp()));
            return !alive && vacancy(machine, namespace.fence()).floor() - now <= longestWait();
        });
    }

    /** The longest that a ceiling or a fence can lie ahead of a clock that is itself a little behind. */
    long longestWait() {
        return namespace.reach() + StoreClock.MAX_LEAD;
    }

    String whyNone() {
        if (namespace.fence() >= now) {
            return "The lease store was failed over, restored or copied and may have lost claims, so new leases in the namespace "
                    + node.namespace() + " start after " + Instant.ofEpochMilli(namespace.fence())
                    + "; this node's clock reads " + Instant.ofEpochMilli(now)
                    + ". Wait until then, or correct the clock.";
        }
        if (!lowest(1).isEmpty()) {
            return "Other nodes were quicker to claim the free machine IDs.";
        }
        Integer pinned = node.pinned();
        StoreView.Entry entry = pinned == null ? null : entries.get(pinned);
        if (entry == null && inUse() >= node.layout().databaseMachine()) {
            return "All " + node.layout().databaseMachine() + " machine IDs of the namespace " + node.namespace()
                    + " are held. Stop a node, or use a layout with more machine bits.";
        } else if (entry == null) {
            return "None of the " + node.layout().databaseMachine() + " machine IDs of the namespace "
                    + node.namespace()
                    + " is free: " + inUse() + " are held, and the rest were used up to a time that this node's clock ("
                    + Instant.ofEpochMilli(now)
                    + ") has not reached. Wait, correct the clock, or stop a node.";
        }
        String subject = "The machine ID " + pinned + " of the namespace " + node.namespace();
        String holder = UserText.quote(entry.lease().holder());
        return entry.live()
                ? subject + " is held by " + holder + ", whose lease has "
                        + entry.timeLeft().toMillis()
                        + " ms left. If that node is alive, give each node its own number."
                : subject + " was used by " + holder + " up to "
                        + Instant.ofEpochMilli(entry.lease().ceiling()) + ", but this node's clock reads "
                        + Instant.ofEpochMilli(now) + ". Wait, or correct the clock.";
    }

    int inUse() {
        return (int) entries.values().stream().filter(StoreView.Entry::live).count();
    }
}
