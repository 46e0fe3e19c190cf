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
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.hibernate.Session;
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
    private final Random order = new Random(1);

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
        Map<String, IntFunction<Item>> batched = Map.of(
                "firnid",
                row -> new FirnidItem(),
                "assigned beforehand",
                assigned,
                "pooled sequence",
                row -> new PooledItem());
        rounds(2, batched);
        Map<String, Figure> rates = rounds(7, batched);
        rates.values().forEach(Figure::print);
        Map<String, Figure> unbatched = rounds(2, Map.of("IDENTITY", row -> new IdentityItem()));
        unbatched.values().forEach(Figure::print);
        Figure firnid = named(rates, "firnid");
        firnid.printOver(named(rates, "assigned beforehand"), "0.97");
        firnid.printOver(named(rates, "pooled sequence"), "1");
        firnid.printOver(named(unbatched, "IDENTITY"), "2");
    }

    private Map<String, Figure> rounds(int rounds, Map<String, IntFunction<Item>> contestants) throws Exception {
        Map<String, Figure> figures = new TreeMap<>();
        for (int round = 0; round < rounds; round++) {
            seconds(contestants)
                    .forEach((name, seconds) -> Figure.add(figures, name, "thousand rows/s", ROWS / 1e3 / seconds));
        }
        return figures;
    }

    /**
     * Each contestant inserts its rows in one transaction. They take turns at every flush, because the machine's speed
     * drifts by more from one second to the next than they differ.
     */
    private Map<String, Double> seconds(Map<String, IntFunction<Item>> contestants) throws Exception {
        database.execute("TRUNCATE firnid_item, assigned_item, pooled_item, identity_item");
        Map<String, Double> seconds = new HashMap<>();
        List<Map.Entry<String, Session>> turns = new ArrayList<>();
        contestants.keySet().forEach(name -> turns.add(Map.entry(name, factory.openSession())));
        turns.forEach(turn -> turn.getValue().beginTransaction());
        for (int row = 0; row < ROWS; row += ROWS_PER_FLUSH) {
            int first = row;
            for (Map.Entry<String, Session> turn : turns) {
                IntFunction<Item> items = Objects.requireNonNull(contestants.get(turn.getKey()));
                seconds.merge(turn.getKey(), Figure.seconds(() -> flush(turn.getValue(), items, first)), Double::sum);
            }
            Collections.shuffle(turns, order);
        }
        for (Map.Entry<String, Session> turn : turns) {
            try (Session session = turn.getValue()) {
                seconds.merge(turn.getKey(), Figure.seconds(session.getTransaction()::commit), Double::sum);
            }
        }
        return seconds;
    }

    private static void flush(Session session, IntFunction<Item> items, int first) {
        for (int row = first; row < first + ROWS_PER_FLUSH; row++) {
            session.persist(items.apply(row));
        }
        session.flush();
        session.clear();
    }
}
