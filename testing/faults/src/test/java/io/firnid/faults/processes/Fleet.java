package io.firnid.faults.processes;

import static io.firnid.contract.Trial.SHORT;

import io.firnid.Layout;
import io.firnid.contract.servers.Link;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/**
 * Three processes and two machine IDs. At rest the victim and the bystander hold one each and the spare waits, so whatever
 * the victim loses is taken at once. The victim's clock is a second ahead and the spare's a second behind: only the
 * ceiling keeps their IDs apart.
 */
final class Fleet implements AutoCloseable {
    static final Layout LAYOUT = Layout.parse("41/0/2/12");
    static final Duration SKEW = Duration.ofSeconds(1);

    final Ledger ledger = new Ledger();
    final Store.Running store;
    final Link victimsLink;
    final Child bystander;
    final Child spare;
    Child victim;

    private final int batch;

    Fleet(Store.Running store, int batch) throws IOException {
        this.store = store;
        this.batch = batch;
        victimsLink = new Link(store.port());
        bystander = start(store.port(), "UTC", Duration.ZERO);
        spare = start(store.port(), "America/St_Johns", SKEW.negated());
        victim = startVictim();
    }

    Child startVictim() throws IOException {
        return start(victimsLink.port(), "Pacific/Kiritimati", SKEW);
    }

    private Child start(int port, String timeZone, Duration skew) throws IOException {
        Map<String, String> settings = new HashMap<>(store.settings().apply(port));
        settings.put("firnid.layout", LAYOUT.toString());
        settings.put("firnid.lease-duration", SHORT.toString());
        settings.put("batch", Integer.toString(batch));
        Child child = new Child(settings, timeZone, ledger);
        child.shiftClock(skew);
        return child;
    }

    /** Brings the fleet to rest, which shows that the victim recovers by itself from whatever it went through. */
    void settle() {
        spare.leave();
        victim.join();
        bystander.join();
        victim.awaitIds();
        bystander.awaitIds();
        spare.join();
    }

    /** With two machine IDs, both others can issue only if one of them has the victim's. */
    void awaitTakeover() {
        spare.awaitIds();
        bystander.awaitIds();
    }

    void check() {
        ledger.check(LAYOUT, Instant.now().plus(SKEW).plusSeconds(1));
    }

    @Override
    public void close() throws InterruptedException {
        Child current = victim;
        try (victimsLink;
                bystander;
                spare;
                current) {
            victimsLink.mend();
        }
    }
}
