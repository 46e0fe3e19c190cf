package io.firnid.migrations.online;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.migrations.Migrator;
import io.firnid.migrations.Phase;
import io.firnid.migrations.Progress;
import io.firnid.migrations.Rekey;
import io.firnid.migrations.report.OnlineStatus;
import io.firnid.migrations.report.Plan;
import io.firnid.migrations.report.Step;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class BusyTablesTest {
    /** Lets the writers run in the state that each step leaves, however short it is. */
    private static Progress amid(Writer... writers) {
        return (number, total, step) -> {
            try {
                for (Writer writer : writers) {
                    writer.awaitWrites();
                }
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        };
    }

    @Test
    void oldAndNewWritersNeverFailAndLeaveNoWrongOrEmptyRow() throws Exception {
        try (Shop shop = new Shop(1500);
                Writer old = new Writer(shop, Release.OLD, 0)) {
            try (Writer second = new Writer(shop, Release.OLD, 1)) {
                shop.online(online -> online.migrate(Shop.TABLES, Phase.CONSTRAIN, amid(second)));
            }
            try (Writer fresh = new Writer(shop, Release.NEW, 1)) {
                shop.online(online -> online.migrate(Shop.TABLES, Phase.SWITCH, amid(old, fresh)));
                old.awaitWrites();
                old.close();
                shop.assertReferencesRight(Release.OLD);
                shop.assertMigrated();
                shop.online(online -> online.migrate(Shop.TABLES, Phase.CONTRACT, amid(fresh)));
                fresh.awaitWrites();
            }
            shop.assertMigrated();
            assertThat(shop.status().phaseDone()).contains(Phase.CONTRACT);
            assertThat(shop.catalog())
                    .contains(
                            "watches_pkey PRIMARY KEY (customer_id_snowflake, order_id_snowflake)",
                            "customers_pkey PRIMARY KEY (snowflake_id)",
                            "orders_customer_id_fkey FOREIGN KEY (customer_id_snowflake) REFERENCES customers(snowflake_id) ON UPDATE CASCADE ON DELETE CASCADE",
                            "CREATE INDEX orders_customer_id_created_at_idx ON public.orders USING btree (customer_id_snowflake, created_at DESC) t f f",
                            "orders customer_id_snowflake bigint t ",
                            "orders id integer f ")
                    .noneMatch(line -> line.contains("firnid_") || line.contains("customer_id "));
            assertThat(shop.db.number("SELECT max(touched) FROM customers WHERE lane = 3"))
                    .isZero();
            assertThat(shop.db.number("SELECT max(touched) FROM customers WHERE lane = 0"))
                    .isPositive();
            assertThat(shop.migrate(Phase.CONTRACT).nothingToDo()).isTrue();
            assertThatThrownBy(() -> shop.online(online -> online.rollback(Shop.TABLES, Progress.NONE)))
                    .hasMessageContaining("past contract");
        }
    }

    @Test
    void aRollbackFromAnyPhaseRestoresTheCatalogUnderAnOldWriter() throws Exception {
        try (Shop shop = new Shop(300);
                Writer old = new Writer(shop, Release.OLD, 0);
                Connection connection = shop.owner.getConnection()) {
            shop.execute(
                    "ALTER TABLE watches REPLICA IDENTITY USING INDEX watches_pkey; COMMENT ON CONSTRAINT orders_customer_id_fkey ON orders IS 'kept';"
                            + "COMMENT ON CONSTRAINT orders_pkey ON orders IS 'kept too'");
            List<String> before = shop.catalog();
            for (Phase phase : List.of(Phase.EXPAND, Phase.FILL, Phase.INDEX, Phase.CONSTRAIN, Phase.SWITCH)) {
                shop.migrate(phase);
                old.awaitWrites();
                assertThat(Migrator.on(connection)
                                .dropPublicIds(true)
                                .online()
                                .rollback(List.of(Rekey.table("orders")), Progress.NONE))
                        .containsExactly("customers", "orders");
                assertThat(shop.catalog()).as("after " + phase).isEqualTo(before);
            }
            shop.assertReferencesRight(Release.OLD);
        }
    }

    @Test
    void aLongReaderDelaysTheMigrationAndNotTheWriters() throws Exception {
        try (Shop shop = new Shop(300);
                Writer old = new Writer(shop, Release.OLD, 0);
                Connection reader = shop.owner.getConnection()) {
            reader.setAutoCommit(false);
            reader.createStatement().execute("SELECT count(*) FROM customers");
            assertThatThrownBy(() -> shop.online(online ->
                            online.patience(Duration.ofMillis(500)).migrate(Shop.TABLES, Phase.EXPAND, Progress.NONE)))
                    .hasMessageContainingAll("kept using customers", "run it again");
            CompletableFuture<Plan> run = CompletableFuture.supplyAsync(() -> shop.online(online ->
                    online.patience(Duration.ofMinutes(10)).migrate(Shop.TABLES, Phase.EXPAND, Progress.NONE)));
            while (!shop.status().running() && !run.isDone()) {
                old.awaitWrites();
            }
            for (int i = 0; i < 5; i++) {
                old.awaitWrites();
            }
            assertThat(run).isNotDone();
            assertThatThrownBy(() -> shop.online(online ->
                            online.patience(Duration.ofSeconds(1)).migrate(Shop.TABLES, Phase.EXPAND, Progress.NONE)))
                    .hasMessageContaining("another runner worked on customers, orders");
            reader.commit();
            run.join();
            assertThat(shop.status().phaseDone()).contains(Phase.EXPAND);
        }
    }

    @Test
    void aLockedRowDoesNotHoldUpTheFill() throws Exception {
        try (Shop shop = new Shop(100);
                Connection holder = shop.owner.getConnection()) {
            shop.execute("DROP TRIGGER touch ON customers");
            shop.migrate(Phase.EXPAND);
            holder.setAutoCommit(false);
            holder.createStatement().execute("SELECT FROM customers WHERE id = 7 FOR UPDATE");
            shop.online(
                    online -> online.patience(Duration.ofSeconds(1)).migrate(Shop.TABLES, Phase.INDEX, Progress.NONE));
            holder.commit();
            shop.migrate(Phase.CONSTRAIN);
            shop.assertMigrated();
        }
    }

    @Test
    void statusShowsTheFillFromAnotherSessionAndTheRateLimitHolds() throws Exception {
        try (Shop shop = new Shop(200)) {
            List<OnlineStatus> seen = new ArrayList<>();
            shop.online(online -> online.rowsPerSecond(800).migrate(Shop.TABLES, Phase.FILL, new Progress() {
                @Override
                public void starting(int number, int total, Step step) {}

                @Override
                public void filled(long rows, long total, double rowsPerSecond) {
                    seen.add(shop.status());
                }
            }));

            OnlineStatus first = seen.get(0);
            assertThat(first.running()).isTrue();
            assertThat(first.phaseDone()).contains(Phase.EXPAND);
            assertThat(first.activity()).isEqualTo("fill: Copy customers");
            assertThat(first.rowsDone()).isBetween(1L, 199L);
            assertThat(first.rowsTotal()).isEqualTo(1000);
            assertThat(first.timeLeft().orElseThrow()).isPositive();
            assertThat(seen).allMatch(status -> status.rowsPerSecond() <= 840);
            assertThat(shop.status())
                    .matches(status -> !status.running()
                            && status.activity().isEmpty()
                            && status.rowsDone() == 1000
                            && status.rowsTotal() == 1000);
            assertThat(shop.status().phaseDone()).contains(Phase.FILL);
        }
    }
}
