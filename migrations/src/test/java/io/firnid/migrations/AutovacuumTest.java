package io.firnid.migrations;

import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.testkit.PrivateServer;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class AutovacuumTest {
    @Test
    void aCutoverMakesAutovacuumLeaveACopyAndANeighbour() throws Exception {
        try (PrivateServer server = PrivateServer.start();
                Legacy legacy = new Legacy(server.createDatabase(), Shops.SCHEMA + """
                        CREATE TABLE brand (id int PRIMARY KEY);
                        ALTER TABLE item ADD brand_id int REFERENCES brand;
                        INSERT INTO brand SELECT generate_series(1, 200000);
                        INSERT INTO item (shop_id) SELECT 1 FROM generate_series(1, 100000)""")) {
            // So slow that it outlasts the cutover's patience.
            for (String setting : List.of(
                    "autovacuum = on",
                    "autovacuum_naptime = 1",
                    "autovacuum_vacuum_cost_delay = 100",
                    "autovacuum_vacuum_cost_limit = 1")) {
                legacy.execute("ALTER SYSTEM SET " + setting);
            }
            legacy.execute("ALTER TABLE item SET (autovacuum_enabled = off)");
            Rekey wide = Rekey.table("shop").widenOnly();
            Shops.PREPARED.begin(legacy.migrator(), wide);
            legacy.execute("ALTER TABLE "
                    + legacy.text(
                            "SELECT oid::regclass FROM pg_class WHERE relname ~ ('^firnid_copy_' || 'item'::regclass::oid || '_')")
                    + " RESET (autovacuum_enabled); SELECT pg_reload_conf()");
            for (int i = 0;
                    legacy.rows("SELECT FROM pg_stat_activity WHERE query ~ '^autovacuum: .*(brand|firnid_copy)'")
                                    .size()
                            < 2;
                    i++) {
                assertThat(i).as("autovacuum has begun").isLessThan(1200);
                Thread.sleep(100);
            }
            assertThat(legacy.migrator()
                            .patience(Duration.ofSeconds(20))
                            .migrate(List.of(wide), Progress.NONE)
                            .cutover())
                    .isTrue();
        }
    }
}
