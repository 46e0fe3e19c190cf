package com.example.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.Layout;
import io.firnid.Snowflake;
import java.util.Map;
import java.util.UUID;
import org.apache.curator.test.InstanceSpec;
import org.apache.curator.test.TestingServer;
import org.junit.jupiter.api.Test;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.NestedExceptionUtils;

/** The application on in-memory databases, where Firnid can neither lease nor migrate. */
class OtherDatabaseTest {
    @Test
    void theDefaultSaysWhatToSet() {
        assertThatThrownBy(() -> start("spring.application.name=unset"))
                .extracting(failure ->
                        NestedExceptionUtils.getMostSpecificCause(failure).getMessage())
                .asString()
                .contains("firnid.machine-id", "firnid.zookeeper.servers", "firnid.etcd.endpoints");
    }

    @Test
    void aKeyMigrationOnH2SaysWhatToDoInstead() {
        assertThatThrownBy(() -> new SpringApplicationBuilder(Shop.class)
                        .web(WebApplicationType.NONE)
                        .run(
                                "--spring.datasource.url=jdbc:h2:mem:migrated;INIT=CREATE TABLE IF NOT EXISTS orders (id int)",
                                "--spring.flyway.baseline-on-migrate=true",
                                "--firnid.machine-id=0"))
                .hasStackTraceContaining("this database is H2")
                .hasStackTraceContaining("spring.flyway.enabled=false");
    }

    @Test
    void aFixedMachineIdWorks() {
        try (ConfigurableApplicationContext node = start("firnid.machine-id=7")) {
            assertThat(machineOfANewOrder(node)).isEqualTo(7);
        }
    }

    @Test
    void twoNodesLeaseFromZooKeeper() throws Exception {
        Map<String, Object> loopback = Map.of("clientPortAddress", "127.0.0.1");
        InstanceSpec spec = new InstanceSpec(null, -1, -1, -1, true, -1, -1, -1, loopback, "127.0.0.1");
        try (TestingServer server = new TestingServer(spec, true)) {
            assertTwoNodesDiffer("firnid.zookeeper.servers=" + server.getConnectString());
        }
    }

    @Test
    void twoNodesLeaseFromEtcd() {
        assertTwoNodesDiffer("firnid.etcd.endpoints=" + System.getProperty("etcd.url"));
    }

    private static void assertTwoNodesDiffer(String store) {
        try (ConfigurableApplicationContext first = start(store);
                ConfigurableApplicationContext second = start(store)) {
            assertThat(machineOfANewOrder(first)).isNotEqualTo(machineOfANewOrder(second));
        }
    }

    private static int machineOfANewOrder(ConfigurableApplicationContext node) {
        Orders orders = node.getBean(Orders.class);
        long before = node.getBean(Snowflake.class).nextId();
        Order saved = orders.save(new Order("elsewhere"));

        assertThat(orders.findByPublicId(saved.publicId).orElseThrow().id).isGreaterThan(before);
        return Layout.DEFAULT.decode(saved.id).machine();
    }

    private static ConfigurableApplicationContext start(String setting) {
        return new SpringApplicationBuilder(Shop.class)
                .web(WebApplicationType.NONE)
                .run(
                        "--spring.datasource.url=jdbc:hsqldb:mem:" + UUID.randomUUID(),
                        "--spring.flyway.enabled=false",
                        "--spring.jpa.hibernate.ddl-auto=create",
                        "--" + setting);
    }
}
