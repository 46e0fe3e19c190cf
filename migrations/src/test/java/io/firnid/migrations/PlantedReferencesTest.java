package io.firnid.migrations;

import static io.firnid.jdbc.internal.Sql.identifier;
import static io.firnid.jdbc.internal.Sql.literal;
import static io.firnid.migrations.BrokenFunctionsTest.TABLES;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.firnid.migrations.report.Finding;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A seeded property: holders of keys are planted in a generated schema, among columns that hold other things. A run with
 * default settings is refused for exactly the planted ones, and once the lines that it gives are added, every planted row
 * joins the row that it did. {@code -Dfirnid-test.ways=200} runs it long.
 */
@Tag("newer")
@Tag("thorough")
class PlantedReferencesTest {
    private static final List<List<String>> TABLES = List.of(
            List.of("shop", "shop"),
            List.of("categories", "category"),
            List.of("sales_orders", "sales_order"),
            List.of("Person", "person"));
    private static final List<String> SPELLINGS = List.of(
            "%s_id",
            "%sid",
            "id_%s",
            "fk_%s",
            "%s_ref",
            "%s",
            "last_%s_id",
            "%s_nr",
            "%S_ID",
            "%s key",
            "target_id",
            "owner_ref");
    private static final Pattern CALL = Pattern.compile("\\.(\\w+)\\(((?:\"(?:[^\"\\\\]|\\\\.)*\"(?:, )?)*)\\)");

    /** @param value SQL for the key, as text, in a row {@code h} */
    private record Plant(String table, String column, String value, boolean declarable) {}

    static LongStream seeds() {
        return LongStream.range(Long.getLong("firnid-test.first-seed", 0), 2 * Long.getLong("firnid-test.ways", 4));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aRunIsRefusedOrEveryPlantedRowStillJoins(long seed) throws Exception {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        List<String> names = pick(random, TABLES);
        String parent = identifier(names.get(0));
        int rows = pick(random, List.of(12, 200, 5000));
        try (Legacy legacy = new Legacy("""
                CREATE TABLE %s (id serial PRIMARY KEY, at timestamptz DEFAULT now(), name text);
                SELECT setval(pg_get_serial_sequence('%1$s', 'id'), %d);
                INSERT INTO %1$s (name) SELECT 'row ' || n FROM generate_series(1, %d) n;
                CREATE TABLE gadget (id serial PRIMARY KEY); INSERT INTO gadget SELECT FROM generate_series(1, 50);
                CREATE TABLE decoy AS SELECT id AS gadget_id, id %% 5 + 1 AS rating, id AS position, 'Gadget' AS about_type, id AS about_id FROM gadget
                """.formatted(parent, pick(random, List.of(1, 1000, 700000)), rows))) {
            List<Plant> plants = IntStream.range(0, 1 + random.nextInt(4))
                    .mapToObj(i -> plant(legacy, random, names, i, rows))
                    .toList();
            legacy.execute("DELETE FROM " + parent + " WHERE id % 7 = 0 AND " + random.nextBoolean());
            Function<Plant, String> joined = plant -> legacy.text("SELECT count(*) FROM " + identifier(plant.table())
                    + " h JOIN " + parent + " p ON p.id::text = " + plant.value() + " AND p.name = h.was");
            Map<Plant, String> before = plants.stream().collect(toMap(plant -> plant, joined));
            assertThat(before.values()).doesNotContain("0");

            Shops way = pick(random, List.of(Shops.IN_PLACE, Shops.PREPARED));
            Rekey table = Rekey.table(names.get(0)).createdAt("at");
            Rekey plain = table;
            MigrationRefusedException refusal =
                    catchThrowableOfType(MigrationRefusedException.class, () -> way.migrate(legacy.migrator(), plain));
            assertThat(refusal).as("a refusal for %s", plants).isNotNull();
            assertThat(refusal.findings().stream().map(Finding::subject).distinct())
                    .containsExactlyInAnyOrderElementsOf(plants.stream()
                            .map(plant -> plant.table() + "." + plant.column())
                            .toList());

            for (Finding finding : refusal.findings()) {
                List<String> lines = Pattern.compile("`([^`]+)`")
                        .matcher(finding.remedy())
                        .results()
                        .map(line -> line.group(1))
                        .toList();
                table = pasted(table, lines.get(0));
            }
            way.migrate(legacy.migrator(), table);
            plants.stream()
                    .filter(Plant::declarable)
                    .forEach(plant ->
                            assertThat(joined.apply(plant)).as(plant.toString()).isEqualTo(before.get(plant)));
        }
    }

    private static Plant plant(Legacy legacy, Random random, List<String> names, int number, int rows) {
        String column = pick(random, SPELLINGS).formatted(names.get(1));
        String type = pick(random, List.of("int", "bigint", "text", "varchar(9)"));
        String table = "holder" + number;
        String value = "id::" + type;
        String read = "h.%s::text";
        String more = "";
        String which = pick(random, List.of("true", "id % 3 = 1", "name IN ('row 2', 'row 3', 'row 4')"));
        int kind = random.nextInt(6);
        switch (kind) {
            case 0 -> {
                value = "ARRAY[id, NULL]";
                read = "h.%s[1]::text";
            }
            case 1 -> {
                List<String> pair = pick(
                        random,
                        List.of(
                                List.of("subject_id", "subject_type"),
                                List.of("entityId", "entityClass"),
                                List.of("row_id", "source")));
                column = pair.get(0);
                more = ", " + literal(pick(random, List.of(names.get(0), "App::" + names.get(1)))) + " AS "
                        + identifier(pair.get(1));
            }
            case 2 -> {
                table = number == 0 ? names.get(0) + pick(random, List.of("_aud", "_history", "_bak_2020")) : table;
                column = "id";
                more = ", 1 AS rev";
            }
            case 3 -> {
                value = "jsonb_build_object(" + literal(column) + ", id)";
                read = "h.%s ->> " + literal(column);
                column = "payload";
            }
            case 4 -> {
                column = rows > 12 ? column : "something";
                which = rows > 12 ? which : "true";
            }
            default -> {}
        }
        legacy.execute("CREATE TABLE " + identifier(table) + " AS SELECT " + value + " AS " + identifier(column) + more
                + ", name AS was FROM " + identifier(names.get(0)) + " WHERE " + which);
        return new Plant(table, column, read.formatted(identifier(column)), kind != 3);
    }

    /** Does to a table what a line of Java would. */
    private static Rekey pasted(Rekey table, String line) throws ReflectiveOperationException {
        Rekey result = table;
        for (MatchResult call : CALL.matcher(line).results().toList()) {
            Object[] arguments = Pattern.compile("\"((?:[^\"\\\\]|\\\\.)*)\"")
                    .matcher(call.group(2))
                    .results()
                    .map(text -> text.group(1).translateEscapes())
                    .toArray();
            Class<?>[] types = Stream.of(arguments).map(Object::getClass).toArray(Class<?>[]::new);
            result = (Rekey) Rekey.class.getMethod(call.group(1), types).invoke(result, arguments);
        }
        return result;
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
