package io.firnid.benchmarks;

import io.firnid.benchmarks.database.HibernateInserts;
import io.firnid.benchmarks.database.InPlaceMigration;
import io.firnid.benchmarks.database.JdbcInserts;
import io.firnid.benchmarks.database.KeyTypes;
import io.firnid.benchmarks.database.Planning;
import io.firnid.benchmarks.database.SqlKeyInserts;
import io.firnid.benchmarks.database.StartUpCheck;
import io.firnid.benchmarks.database.UndeclaredReferences;
import io.firnid.benchmarks.online.Preparation;
import io.firnid.benchmarks.online.Stalls;
import io.firnid.benchmarks.online.WriteRate;
import io.firnid.benchmarks.operations.Estimates;
import io.firnid.benchmarks.operations.KeyMapExport;
import io.firnid.benchmarks.operations.ManyTenants;
import io.firnid.benchmarks.process.Microbenchmarks;
import io.firnid.benchmarks.process.Saturation;
import io.firnid.testkit.TestDatabase;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Runs the named parts, or all of them. */
public final class Benchmarks {
    private interface Part {
        void run(TestDatabase database) throws Exception;
    }

    private Benchmarks() {}

    public static void main(String[] arguments) throws Exception {
        Map<String, Part> parts = new LinkedHashMap<>();
        parts.put("ids", Microbenchmarks::ids);
        parts.put("saturated", Saturation::run);
        parts.put("text", Microbenchmarks::text);
        parts.put("hibernate", HibernateInserts::run);
        parts.put("start-up", StartUpCheck::run);
        parts.put("jdbc", JdbcInserts::run);
        parts.put("sql-key", SqlKeyInserts::run);
        parts.put("migration", InPlaceMigration::run);
        parts.put("online", Stalls::online);
        parts.put("uuid-migration", InPlaceMigration::uuid);
        parts.put("cutover", Preparation::cutover);
        parts.put("large-cutover", Preparation::largeCutover);
        parts.put("widening", Preparation::widening);
        parts.put("write-rate", WriteRate::run);
        parts.put("planning", Planning::run);
        parts.put("references", UndeclaredReferences::run);
        parts.put("key-types", KeyTypes::run);
        parts.put("tenants", ManyTenants::run);
        parts.put("estimate", Estimates::small);
        parts.put("large-estimate", Estimates::large);
        parts.put("map", KeyMapExport::run);

        List<String> chosen = arguments.length == 0
                ? List.copyOf(parts.keySet())
                : List.of(String.join(",", arguments).split(",", -1));
        if (!parts.keySet().containsAll(chosen)) {
            System.err.println("Choose parts from " + parts.keySet() + ".");
            System.exit(2);
        }
        Logger.getLogger("").setLevel(Level.SEVERE);
        System.out.println(
                "Java " + Runtime.version() + ", " + Runtime.getRuntime().availableProcessors() + " processors");
        for (String name : chosen) {
            try (TestDatabase database = TestDatabase.create()) {
                System.out.println(
                        "== " + name + " "
                                + database.rows(
                                        "SELECT name || '=' || current_setting(name) FROM unnest(ARRAY['server_version', 'shared_buffers', 'fsync']) name"));
                Objects.requireNonNull(parts.get(name)).run(database);
            }
        }
    }
}
