package io.firnid.zookeeper;

import static io.firnid.contract.Trial.LONG;
import static io.firnid.contract.Trial.eventually;
import static io.firnid.contract.Trial.lease;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.ConfigurationException;
import io.firnid.Layout;
import io.firnid.LeaseException;
import io.firnid.MachineIds;
import io.firnid.Snowflake;
import io.firnid.contract.ServerContract;
import io.firnid.contract.Trial;
import io.firnid.contract.servers.Link;
import io.firnid.contract.servers.Server;
import io.firnid.contract.servers.Servers;
import io.firnid.internal.lease.StoredLease;
import io.firnid.internal.lease.StoredNamespace;
import io.firnid.lease.LeaseRecord;
import io.firnid.lease.LeaseStore;
import io.firnid.lease.NamespaceRecord;
import io.firnid.zookeeper.internal.ZooKeeperProvider;
import io.firnid.zookeeper.internal.ZooKeeperStore;
import java.time.Duration;
import java.util.Map;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryForever;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ZooKeeperContractTest implements ServerContract {
    private static final String NAMESPACE_RECORD =
            "format=1&revision=3&layout=41%2F5%2F5%2F12%402000-01-01T00%3A00%3A00Z&used=true"
                    + "&history=2%3A1700000000000%3A0&fence=17&reach=45000&region.eu=1";
    private static final String LEASE_RECORD = "format=1&datacenter=1&machine=7&token=t&stamp=s&revision=4"
            + "&ceiling=1700000030000&holder=12%40app-0&clock-offset=-3&ttl=600000";

    private static Server server;
    private static CuratorFramework client;

    @BeforeAll
    static void start() {
        server = Servers.zooKeeper(null);
        client = newClient(server.port());
        client.start();
        Trial.warmUp(ZooKeeperLeases.in(client));
    }

    @AfterAll
    static void stop() {
        client.close();
        server.close();
    }

    private static CuratorFramework newClient(int port) {
        return CuratorFrameworkFactory.newClient("127.0.0.1:" + port, new RetryForever(100));
    }

    @Override
    public LeaseStore open() {
        return ZooKeeperStore.borrowing(client);
    }

    @Override
    public int port() {
        return server.port();
    }

    @Override
    public MachineIds leasesThrough(int port) {
        return new ZooKeeperProvider().machineIds(Map.of("servers", "127.0.0.1:" + port), null);
    }

    @Override
    public void delete(String namespace, int machine) throws Exception {
        client.delete().forPath("/firnid/" + namespace + "/0-" + machine);
    }

    @Test
    void theUsersClientKeepsItsNamespaceAndStaysOpen() throws Exception {
        CuratorFramework curator = client.usingNamespace("shop");

        try (Snowflake ids =
                Snowflake.builder().machineIds(ZooKeeperLeases.in(curator)).build()) {
            long id = ids.nextId();
            assertThat(ids.layout().decode(id).machine()).isZero();
        }

        assertThat(client.getChildren().forPath("/shop/firnid/default")).containsExactlyInAnyOrder("clock", "0-0");
        assertThat(text("/shop/firnid/default/0-0")).endsWith("&ttl=0");
    }

    @Test
    void recordsAreStoredInPersistentNodesInTheFirstFormat(Trial trial) throws Exception {
        LeaseStore store = trial.keep(open());
        NamespaceRecord namespace =
                new StoredNamespace(3, Layout.DATACENTERS, true, Map.of("eu", 1), "2:1700000000000:0", 17, 45_000);
        LeaseRecord lease = new StoredLease(1, 7, "t", "s", 4, 1_700_000_030_000L, "12@app-0", -3);
        String path = "/firnid/" + trial.namespace();

        store.write(trial.namespace(), null, namespace);
        store.write(trial.namespace(), null, lease, LONG);

        assertThat(text(path)).isEqualTo(NAMESPACE_RECORD);
        assertThat(text(path + "/1-7")).isEqualTo(LEASE_RECORD);
        assertThat(client.checkExists().forPath(path + "/1-7").getEphemeralOwner())
                .isZero();
        var stat = client.checkExists().forPath(path);
        assertThat(store.read(trial.namespace()).history()).isEqualTo(stat.getCzxid() + ":" + stat.getCtime() + ":0");
    }

    @Test
    void aRecordOfALaterFormatIsRefusedAndLeftAsItIs(Trial trial) throws Exception {
        String path = "/firnid/" + trial.namespace();
        String later = NAMESPACE_RECORD.replace("format=1", "format=2");
        client.create().creatingParentsIfNeeded().forPath(path, later.getBytes(UTF_8));

        assertThatThrownBy(trial.node(leases())::build)
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("format 2", "Upgrade Firnid");
        assertThat(text(path)).isEqualTo(later);
    }

    @Test
    void aDamagedRecordIsRefusedAndLeftAsItIs(Trial trial) throws Exception {
        String path = "/firnid/" + trial.namespace() + "/0-0";
        client.create().creatingParentsIfNeeded().forPath(path, "format=1&ceiling=".getBytes(UTF_8));

        assertThatThrownBy(trial.node(leases())::build)
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("is damaged");
        assertThat(text(path)).isEqualTo("format=1&ceiling=");
    }

    @Test
    void deletingTheClockNodeDeclaresALoss(Trial trial) throws Exception {
        LeaseStore store = trial.keep(open());
        String before = store.read(trial.namespace()).history();

        client.delete().forPath("/firnid/" + trial.namespace() + "/clock");

        assertThat(store.read(trial.namespace()).history()).isNotEqualTo(before);
    }

    @Test
    void aLeaseOutlivesItsSession(Trial trial) throws Exception {
        CuratorFramework own = trial.keep(newClient(port()));
        own.start();
        Snowflake ids = trial.start(trial.node(ZooKeeperLeases.in(own)).leaseDuration(Duration.ofSeconds(15)));
        LeaseStore store = trial.keep(open());
        LeaseRecord before = trial.entry(store, 0).lease();

        own.getZookeeperClient().getZooKeeper().getTestable().injectSessionExpiration();

        eventually().until(() -> trial.entry(store, 0).lease().revision() > before.revision());
        assertThat(trial.entry(store, 0).lease().token()).isEqualTo(before.token());
        assertThat(ids.status().ready()).isTrue();
    }

    @Test
    void aClientThatRetriesForEverStillFailsInTime(Trial trial) {
        Link link = trial.keep(new Link(port()));
        link.cut();
        CuratorFramework stuck = newClient(link.port());
        stuck.start();

        assertThatThrownBy(trial.node(ZooKeeperLeases.in(stuck))::build)
                .isInstanceOf(LeaseException.class)
                .hasMessageContaining("ZooKeeper at 127.0.0.1:" + link.port() + " did not answer within 4 seconds");
        link.mend();
        stuck.close();
    }

    @Test
    void aClientThatWasNotStartedIsNamed(Trial trial) {
        assertThatThrownBy(trial.node(ZooKeeperLeases.in(newClient(port())))::build)
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("start()");
    }

    private static String text(String path) throws Exception {
        return new String(client.getData().forPath(path), UTF_8);
    }
}
