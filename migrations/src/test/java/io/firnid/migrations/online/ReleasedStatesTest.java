package io.firnid.migrations.online;

import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.migrations.Phase;
import io.firnid.migrations.Progress;
import io.firnid.migrations.Rekey;
import io.firnid.testkit.Programs;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs that the commands of earlier releases have left unfinished. {@code .ci/rolling} gives it their jars. */
@EnabledIfSystemProperty(named = "firnid-test.commands", matches = ".+")
class ReleasedStatesTest {
    private static final String TABLES =
            " --table customers --created-at created_at --table orders --created-at created_at";
    private static final String KEYS =
            "SELECT name, snowflake_id, public_id FROM customers WHERE snowflake_id IS NOT NULL AND public_id IS NOT NULL";
    private static final List<Rekey> NAMES = List.of(Rekey.table("customers"), Rekey.table("orders"));

    private static List<String> jars() {
        return List.of(System.getProperty("firnid-test.commands").split(":", -1));
    }

    static Stream<Arguments> states() {
        return jars().stream()
                .flatMap(jar -> Stream.of(Phase.values())
                        .filter(phase -> phase != Phase.CONTRACT)
                        .map(phase -> Arguments.of(jar, phase)));
    }

    private static void run(String jar, Shop shop, String arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(Programs.ofJdk("java"), "-XX:TieredStopAtLevel=1", "-jar", jar));
        command.addAll(List.of(arguments.split(" ", -1)));
        command.addAll(List.of("--url", shop.db.url(), "--user", shop.owner.getUser()));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put("PGPASSWORD", shop.owner.getPassword());
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }

    @ParameterizedTest
    @MethodSource("states")
    void anOnlineRunGoesOnWithTheKeysThatItGaveOrIsRolledBack(String jar, Phase phase) throws Exception {
        try (Shop shop = new Shop(300)) {
            List<String> before = shop.catalog();
            run(jar, shop, "migrate --online --through " + phase + TABLES);
            shop.with(migrator -> migrator.dropPublicIds(true).rollback(NAMES, Progress.NONE));
            assertThat(shop.catalog()).isEqualTo(before);
            shop.assertReferencesRight(Release.OLD);

            run(jar, shop, "migrate --online --through " + phase + TABLES);
            assertThat(shop.status().phaseDone()).contains(phase);
            shop.execute("INSERT INTO customers (name, lane) VALUES ('late', 3)");
            List<String> given = shop.db.rows(KEYS + " AND lane = 3");
            try (Writer old = new Writer(shop, Release.OLD, 0)) {
                old.awaitWrites();
                shop.migrate(NAMES, Phase.SWITCH);
                try (Writer fresh = new Writer(shop, Release.NEW, 1)) {
                    old.awaitWrites();
                    fresh.awaitWrites();
                }
            }
            shop.assertReferencesRight(Release.OLD);
            assertThat(shop.catalog())
                    .noneMatch(line -> line.contains("own_write")
                            || line.matches(".*FOREIGN KEY \\([^)]*_snowflake.* ON (DELETE|UPDATE) .*"));
            shop.migrate(NAMES, Phase.CONTRACT);
            shop.assertMigrated();
            assertThat(shop.db.rows(KEYS)).containsAll(given);
            assertThat(shop.db.number("SELECT max(touched) FROM customers WHERE lane = 3"))
                    .isZero();
            assertThat(shop.catalog()).noneMatch(line -> line.contains("firnid_"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"rollback", "prepare", "migrate"})
    void aPreparationWithHelperColumnsIsRemovedAndItsPublicIdsStay(String command) throws Exception {
        try (Shop shop = new Shop(300)) {
            List<String> before = shop.catalog();
            // The first release could not prepare.
            run(jars().get(1), shop, "prepare" + TABLES);
            assertThat(shop.status().prepared()).isTrue();
            String publicIds = "SELECT name, public_id FROM customers ORDER BY 1";
            List<String> given = shop.db.rows(publicIds);
            if (command.equals("rollback")) {
                shop.with(migrator -> migrator.rollback(NAMES, Progress.NONE));
                assertThat(shop.catalog()).isEqualTo(before);
            } else {
                if (command.equals("prepare")) {
                    shop.with(migrator -> migrator.prepare(Shop.TABLES, Progress.NONE));
                }
                assertThat(shop.with(migrator -> migrator.migrate(Shop.TABLES, Progress.NONE))
                                .cutover())
                        .isTrue();
                assertThat(shop.db.rows(publicIds)).isEqualTo(given);
                assertThat(shop.with(migrator -> migrator.verify(Shop.TABLES)).problems())
                        .isEmpty();
            }
            shop.assertReferencesRight(Release.OLD);
        }
    }
}
