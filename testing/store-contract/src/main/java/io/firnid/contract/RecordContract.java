package io.firnid.contract;

import static io.firnid.contract.Trial.LONG;
import static io.firnid.contract.Trial.SHORT;
import static io.firnid.contract.Trial.eventually;
import static io.firnid.contract.Trial.lease;
import static io.firnid.contract.Trial.together;
import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.Layout;
import io.firnid.internal.lease.StoredLease;
import io.firnid.internal.lease.StoredNamespace;
import io.firnid.lease.LeaseRecord;
import io.firnid.lease.LeaseStore;
import io.firnid.lease.NamespaceRecord;
import io.firnid.lease.StoreView;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What {@link LeaseStore} promises of its reads, its compare-and-sets and its expiry. */
public interface RecordContract extends StoreUnderTest {
    @Test
    default void aNewNamespaceIsEmptyAndHasOneHistoryForEveryReader(Trial trial) {
        StoreView view = trial.keep(open()).read(trial.namespace());

        assertThat(view.namespace()).isNull();
        assertThat(view.leases()).isEmpty();
        assertThat(view.history()).isNotEmpty();
        assertThat(trial.keep(open()).read(trial.namespace(), 0, 0).history()).isEqualTo(view.history());
    }

    @Test
    default void theStoreTellsItsOwnTimeOrNone(Trial trial) {
        Instant before = Instant.now().minusSeconds(5);
        Instant told = trial.keep(open()).read(trial.namespace()).time();

        if (tellsTime()) {
            assertThat(told).isBetween(before, Instant.now().plusSeconds(5));
        } else {
            assertThat(told).isNull();
        }
    }

    @Test
    default void recordsComeBackAsWrittenAfterTheirWriterHasGone(Trial trial) {
        NamespaceRecord namespace = new StoredNamespace(
                1, Layout.DATACENTERS, true, Map.of("eu-west", 0, "us_east", 31), "a:b&c=d", 1L << 41, 45_000);
        LeaseRecord lease = new StoredLease(31, 29, "t", "s", Long.MAX_VALUE, 1L << 42, "1@h\u00f6st '&=%\n/\"", -12);
        String history;
        try (LeaseStore writer = open()) {
            history = writer.read(trial.namespace()).history();
            assertThat(writer.write(trial.namespace(), null, namespace)).isTrue();
            assertThat(writer.write(trial.namespace(), null, lease, LONG)).isTrue();
        }

        StoreView view = trial.keep(open()).read(trial.namespace());

        assertThat(view.history()).isEqualTo(history);
        assertThat(view.namespace()).isEqualTo(namespace);
        assertThat(view.leases()).extracting(StoreView.Entry::lease).containsExactly(lease);
        assertThat(view.leases().get(0).timeLeft()).isBetween(LONG.dividedBy(2), LONG.plusSeconds(1));
    }

    @Test
    default void aReadSeesOnlyWhatItAskedForEvenWhereNamesShareAPrefix(Trial trial) {
        LeaseStore store = trial.keep(open());
        LeaseRecord one = lease(1, 100);
        LeaseRecord ten = lease(10, 100);
        LeaseRecord abroad = new StoredLease(1, 1, "t", "s", 1, 100, "h", 0);
        List.of(one, ten, abroad).forEach(lease -> store.write(trial.namespace(), null, lease, LONG));
        assertThat(store.write(trial.namespace() + "-b", null, lease(2, 100), LONG))
                .isTrue();

        assertThat(store.read(trial.namespace()).leases())
                .extracting(StoreView.Entry::lease)
                .containsExactlyInAnyOrder(one, ten, abroad);
        assertThat(store.read(trial.namespace(), 0, 1).leases())
                .extracting(StoreView.Entry::lease)
                .containsExactly(one);
        assertThat(store.read(trial.namespace(), 0, 2).leases()).isEmpty();
    }

    @Test
    default void aLeaseIsReplacedOnlyOverTheExpectedStamp(Trial trial) {
        LeaseStore store = trial.keep(open());
        LeaseRecord first = lease(0, 100);
        LeaseRecord second = lease(0, 200);

        assertThat(store.write(trial.namespace(), first, second, LONG)).isFalse();
        assertThat(store.write(trial.namespace(), null, first, LONG)).isTrue();
        assertThat(store.write(trial.namespace(), null, second, LONG)).isFalse();
        assertThat(store.write(trial.namespace(), first, second, LONG)).isTrue();
        assertThat(store.write(trial.namespace(), first, lease(0, 300), Duration.ZERO))
                .isFalse();
        assertThat(trial.entry(store, 0).lease()).isEqualTo(second);
        assertThat(trial.entry(store, 0).live()).isTrue();
    }

    @Test
    default void aNamespaceIsReplacedOnlyOverTheExpectedRevision(Trial trial) {
        LeaseStore store = trial.keep(open());

        assertThat(store.write(trial.namespace(), revision(1, 0), revision(2, 0)))
                .isFalse();
        assertThat(store.write(trial.namespace(), null, revision(1, 0))).isTrue();
        assertThat(store.write(trial.namespace(), null, revision(1, 5))).isFalse();
        assertThat(store.write(trial.namespace(), revision(1, 0), revision(2, 6)))
                .isTrue();
        assertThat(store.write(trial.namespace(), revision(1, 0), revision(2, 7)))
                .isFalse();
        assertThat(store.read(trial.namespace()).namespace()).isEqualTo(revision(2, 6));
    }

    @Test
    default void ofEightWritersOverOneRecordExactlyOneWins(Trial trial) throws Exception {
        List<LeaseStore> stores = together(8, unused -> trial.keep(open()));
        for (int round = 1; round <= 5; round++) {
            long revision = round;
            StoreView seen = stores.get(0).read(trial.namespace());
            LeaseRecord expected = round == 1 ? null : seen.leases().get(0).lease();

            assertThat(together(
                            8, i -> stores.get(i).write(trial.namespace(), seen.namespace(), revision(revision, i))))
                    .containsOnlyOnce(true);
            assertThat(together(8, i -> stores.get(i).write(trial.namespace(), expected, lease(0, revision), LONG)))
                    .containsOnlyOnce(true);
        }
    }

    @Test
    default void aLeaseExpiresNoSoonerThanItsTimeToLiveAndItsRecordStays(Trial trial) {
        LeaseStore store = trial.keep(open());
        LeaseRecord lease = lease(0, 100);
        Duration timeToLive = Duration.ofMillis(1500);
        store.read(trial.namespace());
        long start = System.nanoTime();
        store.write(trial.namespace(), null, lease, timeToLive);

        eventually().until(() -> !trial.entry(store, 0).live());

        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(timeToLive.minusMillis(20));
        assertThat(trial.entry(store, 0).lease()).isEqualTo(lease);
    }

    @Test
    default void aWriteRestartsTheExpiry(Trial trial) {
        LeaseStore store = trial.keep(open());
        LeaseRecord first = lease(0, 100);
        store.write(trial.namespace(), null, first, SHORT);
        store.write(trial.namespace(), first, lease(0, 200), LONG);
        store.write(trial.namespace(), null, lease(1, 100), SHORT.plusSeconds(1));

        eventually().until(() -> !trial.entry(store, 1).live());

        assertThat(trial.entry(store, 0).live()).isTrue();
    }

    @Test
    default void theLastWriterReleasesAtOnceAndMayLowerItsCeiling(Trial trial) {
        LeaseStore store = trial.keep(open());
        LeaseRecord held = lease(0, 900);
        LeaseRecord released = lease(0, 300);
        store.write(trial.namespace(), null, held, LONG);

        assertThat(store.write(trial.namespace(), held, released, Duration.ZERO))
                .isTrue();

        StoreView.Entry entry = trial.entry(trial.keep(open()), 0);
        assertThat(entry.live()).isFalse();
        assertThat(entry.lease()).isEqualTo(released);
    }

    @Test
    default void threeHundredLeasesAreReadInOneCall(Trial trial) {
        LeaseStore store = trial.keep(open());
        for (int machine = 0; machine < 300; machine++) {
            store.write(trial.namespace(), null, lease(machine, 100), machine % 3 == 0 ? Duration.ZERO : LONG);
        }

        assertThat(store.read(trial.namespace()).leases())
                .hasSize(300)
                .allMatch(entry -> entry.live() == (entry.lease().machine() % 3 != 0));
    }

    private static NamespaceRecord revision(long revision, long fence) {
        return new StoredNamespace(revision, Layout.DEFAULT, true, Map.of(), "", fence, 0);
    }
}
