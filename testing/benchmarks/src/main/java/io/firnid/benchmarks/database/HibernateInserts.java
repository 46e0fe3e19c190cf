package io.firnid.benchmarks.database;

import static io.firnid.benchmarks.Figure.named;

import com.zaxxer.hikari.HikariDataSource;
import io.firnid.MachineIds;
import io.firnid.Snowflake;
import io.firnid.benchmarks.Figure;
import io.firnid.testkit.TestDatabase;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.MappedSuperclass;
import java.util.Map;
import java.util.function.IntFunction;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.jspecify.annotations.Nullable;

/** Batched inserts of entities that differ only in where their key comes from. */
public final class HibernateInserts {
    private static final int ROWS = 200_000;
    private static final int BATCH = 100;
    private static final int ROWS_PER_FLUSH = 1000;

    @MappedSuperclass
    static class Item {
        String title = "A title of ordinary length";
        int quantity = 3;
    }

    @Entity(name = "firnid_item")
    static class FirnidItem extends Item {
        @Id
        @GeneratedValue(generator = "snowflake")
        @Nullable
        Long id;
    }

    @Entity(name = "assigned_item")
    static class AssignedItem extends Item {
        @Id
        @Nullable
        Long id;
    }

    /** Hibernate's default: a pooled sequence, 50 keys a call. */
    @Entity(name = "pooled_item")
    static class PooledItem extends Item {
        @Id
        @GeneratedValue(strategy = GenerationType.SEQUENCE)
        @Nullable
        Long id;
    }

    @Entity(name = "identity_item")
    static class IdentityItem extends Item {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        @Nullable
        Long id;
    }

    private final TestDatabase database;
    private final SessionFactory factory;

    private HibernateInserts(TestDatabase database, SessionFactory factory) {
        this.database = database;
        this.factory = factory;
    }

    public static void run(TestDatabase database) throws Exception {
        long[] keys = new long[ROWS];
        try (Snowflake ids = Snowflake.builder().machineIds(MachineIds.fixed(1)).build()) {
            ids.nextIds(keys);
        }
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setDataSource(database.dataSource());
            Configuration configuration = new Configuration()
                    .addAnnotatedClass(FirnidItem.class)
                    .addAnnotatedClass(AssignedItem.class)
                    .addAnnotatedClass(PooledItem.class)
                    .addAnnotatedClass(IdentityItem.class)
                    .setProperty("hibernate.hbm2ddl.auto", "create-only")
                    .setProperty("hibernate.jdbc.batch_size", Integer.toString(BATCH));
            configuration.getProperties().put("jakarta.persistence.nonJtaDataSource", pool);
            try (SessionFactory factory = configuration.buildSessionFactory()) {
                new HibernateInserts(database, factory).compare(keys);
            }
        }
    }

    private void compare(long[] keys) throws Exception {
        IntFunction<Item> assigned = row -> {
            AssignedItem item = new AssignedItem();
            item.id = keys[row];
            return item;
        };
        Map<String, Figure> rates = Figure.inRounds(
                2,
                7,
                "thousand rows/s",
                Map.of(
                        "firnid", () -> rate(row -> new FirnidItem()),
                        "assigned beforehand", () -> rate(assigned),
                        "pooled sequence", () -> rate(row -> new PooledItem())));
        Map<String, Figure> unbatched =
                Figure.inRounds(0, 2, "thousand rows/s", Map.of("IDENTITY", () -> rate(row -> new IdentityItem())));
        Figure firnid = named(rates, "firnid");
        firnid.printOver(named(rates, "assigned beforehand"), "0.97");
        firnid.printOver(named(rates, "pooled sequence"), "1");
        firnid.printOver(named(unbatched, "IDENTITY"), "2");
    }

    private double rate(IntFunction<Item> items) throws Exception {
        database.execute("TRUNCATE firnid_item, assigned_item, pooled_item, identity_item");
        return ROWS
                / 1e3
                / Figure.seconds(() -> factory.inTransaction(session -> {
                    for (int row = 0; row < ROWS; row++) {
                        session.persist(items.apply(row));
                        if ((row + 1) % ROWS_PER_FLUSH == 0) {
                            session.flush();
                            session.clear();
                        }
                    }
                }));
    }
}
