package io.firnid.migrations.online;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.migrations.OnlineSnowflakeMigration;
import io.firnid.migrations.Phase;
import io.firnid.migrations.Rekey;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;

class FlywayPhasesTest {
    private abstract static class ShopMigration extends OnlineSnowflakeMigration {
        @Override
        protected List<Rekey> tables() {
            return Shop.TABLES;
        }
    }

    private static final class V1__Expand extends ShopMigration {
        @Override
        protected Phase through() {
            return Phase.EXPAND;
        }
    }

    private static final class V2__Constrain extends ShopMigration {
        @Override
        protected Phase through() {
            return Phase.CONSTRAIN;
        }
    }

    private static Flyway flyway(Shop shop, boolean transactionalLock) {
        return Flyway.configure()
                .configuration(Map.of("flyway.postgresql.transactional.lock", String.valueOf(transactionalLock)))
                .dataSource(shop.owner)
                .baselineOnMigrate(true)
                .baselineVersion("0")
                .lockRetryCount(600)
                .javaMigrations(new V1__Expand(), new V2__Constrain())
                .load();
    }

    @Test
    void flywayNeedsNoSettingUnlessAnIndexHasComeSinceTheSwap() throws Exception {
        try (Shop shop = new Shop(100)) {
            assertThat(flyway(shop, true).migrate().migrationsExecuted).isEqualTo(2);
            shop.assertMigrated();
            shop.execute(
                    "CREATE INDEX ON orders (lane, customer_id); DELETE FROM flyway_schema_history WHERE version = '2'");
            assertThatThrownBy(flyway(shop, true)::migrate)
                    .hasStackTraceContaining("flyway.postgresql.transactional.lock=false")
                    .hasStackTraceContaining("`repair`");
            flyway(shop, false).repair();
            assertThat(flyway(shop, false).migrate().migrationsExecuted).isOne();
            shop.assertMigrated();
        }
    }

    @Test
    void phasesDoneFromOutsidePassEvenUnderTheTransactionalLock() throws Exception {
        try (Shop shop = new Shop(100)) {
            shop.migrate(Phase.CONSTRAIN);
            assertThat(flyway(shop, true).migrate().migrationsExecuted).isEqualTo(2);
        }
    }

    @Test
    void twoInstancesStartingTogetherBothComeUp() throws Exception {
        try (Shop shop = new Shop(500);
                Writer old = new Writer(shop, Release.OLD, 0)) {
            flyway(shop, false).baseline();
            List<CompletableFuture<Integer>> instances = Stream.of(flyway(shop, false), flyway(shop, false))
                    .map(flyway -> CompletableFuture.supplyAsync(
                            () -> flyway.migrate().migrationsExecuted, work -> new Thread(work).start()))
                    .toList();
            assertThat(instances.stream().mapToInt(CompletableFuture::join).sum())
                    .isEqualTo(2);
            old.awaitWrites();
            shop.assertMigrated();
        }
    }

    @Test
    void theChecksumCoversThePhaseAndNeverChangesBetweenReleases() {
        assertThat(List.of(new V1__Expand().getChecksum(), new V2__Constrain().getChecksum()))
                .containsExactly(1043765082, 1349447191);
    }
}
