package io.firnid.migrations;

import static io.firnid.testkit.SampleData.file;
import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.migrations.report.Candidate;
import io.firnid.migrations.report.Plan;
import io.firnid.testkit.SchemaDump;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/** Pagila and Chinook, read in place from the folder beside the project. */
@Tag("thorough")
class SampleDatabasesTest {
    private static final ZoneId UTC = ZoneOffset.UTC;

    @Test
    void pagilaMigratesVerifiesAndRevertsWithNothingLost() throws Exception {
        try (Legacy pagila = pagila()) {
            pagila.execute("REFRESH MATERIALIZED VIEW rental_by_category");
            String joined = """
                    SELECT md5(string_agg(concat_ws(' ', p.payment_id, p.amount, c.email, s.username, r.rental_date,
                        r.last_update, i.film_id, i.last_update, rc.email, m.username), '' ORDER BY p.payment_id)), count(*)
                    FROM payment p JOIN customer c USING (customer_id) JOIN staff s USING (staff_id)
                    JOIN rental r USING (rental_id) JOIN inventory i USING (inventory_id)
                    JOIN customer rc ON rc.customer_id = r.customer_id
                    JOIN store ON store.store_id = i.store_id JOIN staff m ON m.staff_id = manager_staff_id""";
            String before = pagila.text(joined);
            assertThat(before).endsWith("|16049");
            Rekey staff = Rekey.table("staff").createdAt("last_update");
            assertThat(pagila.refusal(staff))
                    .anyMatch(problem -> problem.startsWith("store.manager_staff_id looks like a reference to staff"));

            pagila.accepted.add("broken-function");
            Plan plan = pagila.roundTrip(
                    () -> {
                        assertThat(pagila.text(joined)).isEqualTo(before);
                        assertThat(
                                        pagila.text(
                                                "SELECT count(DISTINCT inventory_id), count(DISTINCT last_update) FROM inventory"))
                                .isEqualTo("4581|1");
                        assertThat(pagila.text("""
                                SELECT count(*) FROM rental
                                WHERE firnid.id_time(rental_id) <> date_trunc('milliseconds', rental_date)""")).isEqualTo("0");
                    },
                    Rekey.table("customer").createdAt("create_date").zone(UTC),
                    Rekey.table("rental").createdAt("rental_date"),
                    Rekey.table("inventory").createdAt("last_update"),
                    staff.referencedBy("store", "manager_staff_id"));

            assertThat(plan.warnings())
                    .anyMatch(warning -> warning.contains("inventory_in_stock(integer)"))
                    .noneMatch(warning -> warning.contains("manager_staff_id") || warning.contains("last_day"));
            assertThat(BrokenFunctionsTest.named(plan))
                    .containsExactly(
                            "film_in_stock",
                            "film_not_in_stock",
                            "get_customer_balance",
                            "inventory_held_by_customer",
                            "inventory_in_stock",
                            "rewards_report");
            assertThat(BrokenFunctionsTest.messages(plan, "not-checked")).isEmpty();
            assertThat(plan.locks())
                    .contains("payment_p2022_07", "sales_by_store")
                    .doesNotContain("film");
            assertThat(pagila.notes)
                    .contains("inventory: 4581 rows verified; keys lie at most 1 ms after their rows' times.");
            assertThat(pagila.migrator().inspect())
                    .extracting(candidate ->
                            candidate.table() + "." + candidate.timeColumn().orElse(null))
                    .contains(
                            "customer.create_date",
                            "rental.rental_date",
                            "inventory.last_update",
                            "payment.payment_date")
                    .noneMatch(name -> name.startsWith("payment_") || name.startsWith("film_actor"));
        }
    }

    @Tag("slow")
    @Test
    void pagilaEndsTheSamePreparedAsInPlace() throws Exception {
        Rekey[] tables = {
            Rekey.table("customer").createdAt("create_date").zone(UTC),
            Rekey.table("rental").createdAt("rental_date"),
            Rekey.table("payment").createdAt("payment_date"),
            Rekey.table("film").widenOnly(),
            Rekey.table("staff").keepKeys().referencedBy("store", "manager_staff_id")
        };
        try (Legacy inPlace = pagila();
                Legacy prepared = pagila()) {
            for (Legacy pagila : List.of(inPlace, prepared)) {
                (pagila == inPlace ? Shops.IN_PLACE : Shops.PREPARED)
                        .migrate(pagila.migrator().accept("broken-function"), tables);
            }
            prepared.snapshot().assertAlike(inPlace.snapshot());
            SchemaDump.assertAlike(prepared.db, inPlace.db);
            for (String table : inPlace.rows("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")) {
                String digest = "SELECT md5(string_agg(line, '' ORDER BY line)) FROM " + table
                        + " t, LATERAL (SELECT (to_jsonb(t) - 'public_id')::text) lines(line)";
                assertThat(prepared.text(digest)).as(table).isEqualTo(inPlace.text(digest));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"SerialPKs", "AutoIncrementPKs"})
    void chinookMigratesVerifiesAndRevertsWithNothingLost(String variant) throws Exception {
        try (Legacy chinook = chinook(variant)) {
            String joined = """
                    SELECT md5(string_agg(line, '' ORDER BY line)), count(*)
                    FROM (SELECT concat_ws(' ', l.track_id, i.invoice_date, i.total, c.email, e.email, boss.email)
                          FROM invoice_line l JOIN invoice i USING (invoice_id) JOIN customer c USING (customer_id)
                          JOIN employee e ON e.employee_id = support_rep_id
                          JOIN employee boss ON boss.employee_id = e.reports_to) lines(line)""";
            String before = chinook.text(joined);
            assertThat(before).endsWith("|2240");

            chinook.roundTrip(
                    () -> {
                        assertThat(chinook.text(joined)).isEqualTo(before);
                        assertThat(chinook.text("""
                                SELECT count(*) FROM invoice_line JOIN invoice USING (invoice_id)
                                WHERE firnid.id_time(invoice_line_id) = invoice_date AT TIME ZONE 'UTC'""")).isEqualTo("2240");
                    },
                    Rekey.table("invoice").createdAt("invoice_date").zone(UTC),
                    Rekey.table("invoice_line").createdAtOfParent("invoice_id"),
                    Rekey.table("employee").createdAt("hire_date").zone(ZoneId.of("America/Edmonton")));
        }
    }

    @Test
    void ofAllTheColumnsOfPagilaAndChinookOnlyTheOneThatHoldsKeysStopsARun() throws Exception {
        try (Legacy pagila = pagila();
                Legacy chinook = chinook("SerialPKs")) {
            assertThat(holders(pagila)).containsExactly("staff <- store.manager_staff_id");
            assertThat(holders(chinook)).isEmpty();
        }
    }

    /** What a re-keying of each table by itself would be stopped for. */
    private static List<String> holders(Legacy legacy) {
        List<Candidate> tables = legacy.migrator().inspect();
        assertThat(tables).hasSizeGreaterThan(9);
        return tables.stream()
                .flatMap(table -> legacy
                        .migrator()
                        .accept("all")
                        .plan(List.of(Rekey.table(table.table()).createdAtExpression("now()")))
                        .findings()
                        .stream()
                        .filter(finding -> finding.code().startsWith("likely-"))
                        .map(finding -> table.table() + " <- " + finding.subject()))
                .toList();
    }

    private static Legacy chinook(String variant) throws IOException {
        List<String> lines = Files.readAllLines(file("chinook/Chinook_PostgreSql_" + variant + ".sql"));
        return new Legacy(String.join("\n", lines.subList(28, lines.size())));
    }

    private static Legacy pagila() throws Exception {
        String data = Files.readString(file("pagila/pagila-data.sql"));
        Legacy pagila = new Legacy(Files.readString(file("pagila/pagila-schema.sql"))
                .replace("OWNER TO postgres", "OWNER TO CURRENT_USER"));
        int done = 0;
        for (int start; (start = data.indexOf("\nCOPY ", done)) >= 0; ) {
            int rows = data.indexOf('\n', start + 1);
            done = data.indexOf("\n\\.\n", rows);
            pagila.connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyIn(data.substring(start, rows), new StringReader(data.substring(rows + 1, done + 1)));
        }
        pagila.execute(data.substring(done + 4) + "; RESET ALL");
        return pagila;
    }
}
