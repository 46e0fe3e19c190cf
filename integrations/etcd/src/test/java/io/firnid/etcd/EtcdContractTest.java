package io.firnid.etcd;

import static io.firnid.contract.Trial.LONG;
import static io.firnid.contract.Trial.eventually;
import static io.firnid.contract.Trial.firstId;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.KeyValue;
import io.firnid.ConfigurationException;
import io.firnid.Layout;
import io.firnid.MachineIds;
import io.firnid.Snowflake;
import io.firnid.contract.ServerContract;
import io.firnid.contract.Trial;
import io.firnid.contract.servers.Link;
import io.firnid.contract.servers.Server;
import io.firnid.contract.servers.Servers;
import io.firnid.etcd.internal.EtcdProvider;
import io.firnid.etcd.internal.EtcdStore;
import io.firnid.internal.lease.StoredLease;
import io.firnid.internal.lease.StoredNamespace;
import io.firnid.lease.LeaseStore;
import io.firnid.lease.StoreView;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class EtcdContractTest implements ServerContract {
    private static final String NAMESPACE_RECORD =
            "format=1&revision=3&layout=41%2F0%2F10%2F12%402000-01-01T00%3A00%3A00Z&used=true"
                    + "&history=c0ffee%3A2%3A0&fence=0&reach=45000";
    private static final String LEASE_RECORD = "format=1&datacenter=0&machine=12&token=t&stamp=s&revision=9"
            + "&ceiling=1700000030000&holder=31%40app-1&clock-offset=0";

    @AutoClose
    private static Server server;

    @AutoClose
    private static Client client;

    @BeforeAll
    static void start() {
        server = Servers.etcd(null);
        client = Client.builder().endpoints("http://127.0.0.1:" + server.port()).build();
        Trial.warmUp(EtcdLeases.in(client));
    }

    @Override
    public LeaseStore open() {
        return EtcdStore.borrowing(client);
    }

    @Override
    public boolean tellsTime() {
        return false;
    }

    @Override
    public int port() {
        return server.port();
    }

    @Override
    public MachineIds leasesThrough(int port) {
        return new EtcdProvider().machineIds(Map.of("endpoints", "http://127.0.0.1:" + port), null);
    }

    @Override
    public void delete(String namespace, int machine) {
        delete("/firnid/" + namespace + "/leases/0-" + machine);
    }

    private static void delete(String key) {
        client.getKVClient().delete(bytes(key)).join();
    }

    @Test
    void theUsersClientKeepsItsNamespaceAndStaysOpen(Trial trial) {
        Client etcd = trial.keep(Client.builder()
                .endpoints("http://127.0.0.1:" + port())
                .namespace(bytes("/shop"))
                .build());

        try (Snowflake ids = Snowflake.builder().machineIds(EtcdLeases.in(etcd)).build()) {
            long id = ids.nextId();
            assertThat(ids.layout().decode(id).machine()).isZero();
            assertThat(trial.start(Snowflake.builder().machineIds(EtcdLeases.in(etcd)))
                            .status()
                            .machineIdsInUse())
                    .hasValue(2);
        }

        assertThat(etcd.getKVClient()
                        .get(bytes("/firnid/default/live/0-0"))
                        .join()
                        .getCount())
                .isZero();
        assertThat(text("/shop/firnid/default/leases/0-0")).contains("&machine=0&");
    }

    @Test
    void recordsAreStoredInTheFirstFormatAndOnlyTheLivenessKeyExpires(Trial trial) {
        LeaseStore store = trial.keep(open());
        String prefix = "/firnid/" + trial.namespace();

        store.write(
                trial.namespace(),
                null,
                new StoredNamespace(3, Layout.DEFAULT, true, Map.of(), "c0ffee:2:0", 0, 45_000));
        store.write(
                trial.namespace(), null, new StoredLease(0, 12, "t", "s", 9, 1_700_000_030_000L, "31@app-1", 0), LONG);

        assertThat(text(prefix + "/namespace")).isEqualTo(NAMESPACE_RECORD);
        assertThat(text(prefix + "/leases/0-12")).isEqualTo(LEASE_RECORD);
        assertThat(text(prefix + "/live/0-12")).isEqualTo("format=1&ttl=600");
        assertThat(List.of("/namespace", "/history", "/leases/0-12", "/live/0-12"))
                .filteredOn(key -> get(prefix + key).getLease() != 0)
                .containsExactly("/live/0-12");
        assertThat(store.read(trial.namespace()).history())
                .matches("\\p{XDigit}+:" + get(prefix + "/history").getCreateRevision() + ":0");
    }

    @Test
    void aRecordOfALaterFormatIsRefusedAndLeftAsItIs(Trial trial) {
        String key = "/firnid/" + trial.namespace() + "/leases/0-12";
        String later = LEASE_RECORD.replace("format=1", "format=2");
        client.getKVClient().put(bytes(key), bytes(later)).join();

        assertThatThrownBy(trial.node(leases())::build)
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("format 2", "Upgrade Firnid");
        assertThat(text(key)).isEqualTo(later);
    }

    @Test
    void anEtcdLeaseThatHasEndedCountsAsLostAndIsNeverKeptAlive(Trial trial) {
        Snowflake ids = trial.start(trial.node(leases()).leaseDuration(Duration.ofSeconds(15)));
        long before = ids.nextId();

        // A renewal that is under way replaces the etcd lease, so whichever is current is revoked until one counts.
        eventually().ignoreExceptions().until(() -> {
            if (trial.losses().contains("its lease expired")) {
                return true;
            }
            client.getLeaseClient()
                    .revoke(get("/firnid/" + trial.namespace() + "/live/0-0").getLease())
                    .join();
            return false;
        });

        assertThat(firstId(ids)).isGreaterThan(before);
    }

    @Test
    void deletingTheHistoryKeyOrTheNamespacesRecordDeclaresALoss(Trial trial) {
        trial.node(leases()).build().close();
        LeaseStore store = trial.keep(open());
        StoreView before = store.read(trial.namespace());

        delete("/firnid/" + trial.namespace() + "/history");
        delete("/firnid/" + trial.namespace() + "/namespace");

        StoreView after = store.read(trial.namespace());
        assertThat(after.history()).isNotEqualTo(before.history());
        assertThat(before.branchedBy()).isNull();
        assertThat(after.branchedBy()).isNotNull();
    }

    @Test
    void aNodeMovesToTheNextEndpointWhenItsOwnFallsSilentAndKeepsItsLease(Trial trial) {
        Link first = trial.keep(new Link(port()));
        Map<String, String> settings = Map.of("endpoints", "127.0.0.1:" + first.port() + ", 127.0.0.1:" + port());
        trial.start(trial.node(new EtcdProvider().machineIds(settings, null)).leaseDuration(Duration.ofSeconds(21)));
        LeaseStore store = trial.keep(open());

        first.cut();

        long revision = trial.entry(store, 0).lease().revision();
        eventually().until(() -> trial.entry(store, 0).lease().revision() > revision);
        assertThat(trial.losses()).isEmpty();
    }

    private static KeyValue get(String key) {
        return client.getKVClient().get(bytes(key)).join().getKvs().get(0);
    }

    private static String text(String key) {
        return get(key).getValue().toString(UTF_8);
    }

    static ByteSequence bytes(String text) {
        return ByteSequence.from(text, UTF_8);
    }
}
