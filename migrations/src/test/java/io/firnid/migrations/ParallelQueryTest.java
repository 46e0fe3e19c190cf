package io.firnid.migrations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.firnid.testkit.PrivateServer;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs on a server that uses parallel workers for small tables too, and logs each plan. */
@Tag("thorough")
class ParallelQueryTest {
    private static final String LOG = "SELECT pg_read_file(pg_current_logfile())";

    @AutoClose
    private final PrivateServer server = PrivateServer.start(Map.of(
            "logging_collector", "on",
            "session_preload_libraries", "auto_explain",
            "auto_explain.log_min_duration", "0",
            "auto_explain.log_nested_statements", "on",
            "min_parallel_table_scan_size", "0",
            "parallel_setup_cost", "0"));

    @AutoClose
    private final Legacy legacy = new Legacy(server.createDatabase(), Shops.SCHEMA + """
            INSERT INTO shop (created_at, name)
            SELECT timestamptz '2024-02-01Z' + n * 2 / 3 * interval '1 ms', 'n' || n FROM generate_series(1, 9000) n;
            INSERT INTO item (shop_id, code) SELECT id, name FROM shop;
            ANALYZE""");

    /** A shared hash table lives in {@code /dev/shm}, of which a container has 64 MB by default. */
    @ParameterizedTest
    @EnumSource
    void noJoinBuildsItsHashTableInSharedMemory(Shops way) throws Exception {
        way.migrate(legacy.migrator(), Shops.SHOP);

        assertThat(plansWith("Parallel Seq Scan on item"))
                .isNotEmpty()
                .noneMatch(plan -> plan.contains("Parallel Hash"));
        legacy.rows("SELECT count(*) FROM item a JOIN item b USING (code)");
        assertThat(plansWith("USING (code)")).singleElement().asString().contains("Parallel Hash");
    }

    @ParameterizedTest
    @EnumSource
    void workersShareTheNumberingAndKeysKeepTheirOrder(KeyType type) throws Exception {
        List<String> order = legacy.rows("SELECT id FROM shop ORDER BY created_at, id");

        Shops.IN_PLACE.migrate(legacy.migrator(), Shops.SHOP.keyType(type));

        assertThat(plansWith("CREATE TABLE pg_temp.firnid_map_1 AS"))
                .singleElement()
                .asString()
                .contains("Parallel Seq Scan on shop");
        assertThat(legacy.rows("SELECT legacy_id FROM shop ORDER BY id")).isEqualTo(order);
    }

    /** The statements so far, each with its plan, that hold this text. */
    private List<String> plansWith(String text) {
        String mark = "mark " + System.nanoTime();
        legacy.rows("SELECT '" + mark + "'");
        String log = await().until(() -> legacy.text(LOG), written -> written.contains(mark));
        return Stream.of(log.split("Query Text: "))
                .filter(plan -> plan.contains(text))
                .toList();
    }
}
