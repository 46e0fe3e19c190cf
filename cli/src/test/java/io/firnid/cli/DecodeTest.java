package io.firnid.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.PublicId;
import io.firnid.jdbc.FirnidSchema;
import io.firnid.testkit.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DecodeTest {
    private static final Map<String, String> SECRETS =
            Map.of("FIRNID_SECRETS_1", "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f");

    @ParameterizedTest
    @CsvSource({
        "twitter, 1541815603606036480, time=2022-06-28T16:07:40.105Z datacenter=11 machine=26 sequence=0",
        "Discord, 175928847299117063, time=2016-04-30T11:18:25.796Z datacenter=1 machine=0 sequence=7",
        "instagram, 1787135824035452364, time=2018-05-25T15:46:53.635Z datacenter=0 machine=133 sequence=460",
        "tsid, 38390726480144748, time=2020-04-15T22:31:02.458Z datacenter=0 machine=74 sequence=2412",
        "default, 0, time=2000-01-01T00:00:00.000Z",
        "default, 000000000G7, sequence=999 key=999",
        "default, 017F22E2-79B0-7CC3-98C4-DC0C0C07398F, time=2022-02-22T19:22:22.000Z version=7",
        "default, 01ARYZ6S41TSV4RRFFQ69G5FAV, time=2016-07-30T22:36:16.385Z uuid=01563df3-6481-d676-4c61-efb99302bd5b",
        "default, 01563df3-6481-d676-4c61-efb99302bd5b, ulid=01ARYZ6S41TSV4RRFFQ69G5FAV"
    })
    void thePublishedVectorsDecode(String layout, String id, String facts) {
        assertThat(Run.of("decode", "--layout", layout, id).ok()).contains(facts);
    }

    @Test
    void aPublicIdShowsItsUuidAndPrefixButNoTime() {
        PublicId id = PublicId.random();
        assertThat(Run.of("decode", "ord_" + id, id.uuid().toString()).ok())
                .contains("uuid=" + id.uuid(), "prefix=ord", "publicId=" + id)
                .doesNotContain("time");
    }

    @Test
    void anEncryptedKeyNeedsItsTypeAndSecret() {
        String token = "164vNoGMcVOT8EQKqkpIxPQ";
        assertThat(Run.with(SECRETS, "", "decode", "--type", "order", token).ok())
                .contains("key=738529527931269425");
        assertThat(Run.with(SECRETS, "", "decode", "--type", "order", "738529527931269425")
                        .ok())
                .contains(token);
        assertThat(Run.with(SECRETS, "", "decode", "--type", "customer", token).refusal())
                .contains("another type");
        assertThat(Run.of("decode", token).refusal()).contains("--type", "FIRNID_SECRETS_1");
    }

    @Test
    void theFormCanBeChosenWhereTheShapeDoesNotTell() {
        assertThat(Run.of("decode", "--form", "base62-lower-first", "000000000g7")
                        .ok())
                .contains("key=999");
        assertThat(Run.of("decode", "--form", "ULID", "01563df3-6481-d676-4c61-efb99302bd5b")
                        .ok())
                .contains(" time=2016-07-30T22:36:16.385Z");
    }

    @Test
    void pipedIdsMayHaveABomCrlfBlankLinesSpacesAndQuotes() {
        assertThat(Run.with(Map.of(), "\uFEFF999\r\n\r\n  4194304\u00A0\r\n\"000000000G7\",", "decode")
                        .ok())
                .isEqualTo(Run.of("decode", "999", "4194304", "000000000G7").ok());
    }

    @Test
    void aBadLineIsNamedAndTheOthersAreStillValidJson() {
        Run run = Run.with(Map.of(), "738529527931269425\n\nid\n1\n", "decode", "--json");
        assertThat(run.refusal()).contains("Line 3: \"id\"").hasLineCount(1);
        assertThat(run.json().getAsJsonArray().asList())
                .map(element -> element.getAsJsonObject().has("error"))
                .containsExactly(false, true, false);
        assertThat(run.out()).contains("\"key\": \"738529527931269425\"");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-5|negative",
                "9223372036854775808|too large",
                "zzzzzzzzzzz|at most AzL8n0Y58m7",
                "8ZZZZZZZZZZZZZZZZZZZZZZZZZ|not a ULID",
                "7.38529E+17|spreadsheet",
                "738,529,527|not one ID",
                "x7Gq0Zb|short key",
                "١٢٣|is not a key",
                "''|is not a key"
            })
    void whatIsNoIdIsRefusedInOneLine(String id, String cause) {
        assertThat(Run.of("decode", id).refusal()).contains(cause).hasLineCount(1);
    }

    @Test
    void everyDamagedIdIsEitherDecodedOrRefusedByItsLine() {
        List<String> ids = List.of(
                "738529527931269425",
                "AzL8n0Y58m7",
                "ord_02p5oQZoHTv0zeY5yG21K3",
                "164vNoGMcVOT8EQKqkpIxPQ",
                "01ARYZ6S41TSV4RRFFQ69G5FAV",
                "017f22e2-79b0-7cc3-98c4-dc0c0c07398f");
        String stray = "089afzAUZ_-$\\'ß";
        Random random = new Random(3);
        StringBuilder input = new StringBuilder();
        for (int line = 0; line < 3000; line++) {
            StringBuilder id = new StringBuilder(ids.get(line % ids.size()));
            int at = random.nextInt(id.length());
            id.replace(at, at + random.nextInt(3), String.valueOf(stray.charAt(random.nextInt(stray.length()))));
            input.append(id).append('\n');
        }
        Run run = Run.with(SECRETS, input.toString(), "decode", "--type", "order");
        assertThat(run.out().lines().count() + run.refusal().lines().count()).isEqualTo(3000);
    }

    @ParameterizedTest
    @ValueSource(ints = {10_001, 20_002, 1_000_000})
    void aLineThatIsTooLongIsRefusedWithoutBeingKept(int length) {
        Run run = Run.with(Map.of(), "999\r" + "7".repeat(length) + "\r\n4194304\nid", "decode");
        assertThat(run.refusal().lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains("Line 2: It has more than 10000 characters"),
                        line -> assertThat(line).contains("Line 4: "));
        assertThat(run.out().lines().map(line -> line.split(" ", 2)[0])).containsExactly("999", "4194304");
    }

    @Test
    void emptyInputAndUnknownLayoutsAreRefused() {
        assertThat(Run.with(Map.of(), "\n", "decode").refusal()).contains("No ID was given");
        assertThat(Run.of("decode", "--layout", "twiter", "1").refusal()).contains("twitter");
    }

    @Test
    void aDatabaseLendsItsLayoutOnlyWhenAsked() {
        try (TestDatabase database = TestDatabase.create()) {
            assertThat(Run.on(database, "decode", "--layout", "database", "0").refusal())
                    .contains("records no layout");
            database.execute(FirnidSchema.sql() + "SELECT firnid.use_layout('default', '1990-01-01Z', 41, 0, 10, 12)");
            assertThat(Run.on(database, "decode", "--layout", "database", "0").ok())
                    .contains("1990-01-01T00:00:00.000Z");
            assertThat(Run.on(database, "decode", "--url", database.url(), "0").ok())
                    .contains("1990-01-01");
            assertThat(Run.on(database, "decode", "0").ok()).contains("2000-01-01");
        }
    }

    @Test
    void aRangeHoldsItsStartButNotItsEnd() {
        assertThat(Run.of("range", "--from", "1999-01-01", "--to", "2000-01-01T01:00:00.002+01:00")
                        .ok())
                .contains("WHERE id BETWEEN 0 AND 8388607", "FROM (0) TO (8388608)");
        assertThat(Run.of("range", "--from", "2026-01-01", "--to", "2100-01-01", "--json")
                        .ok())
                .contains("\"highest\": \"" + Long.MAX_VALUE);
        assertThat(Run.of(
                                "range",
                                "--from",
                                "2022-02-22T19:22:22Z",
                                "--to",
                                "2022-02-22T19:22:22.001Z",
                                "--form",
                                "uuid-v7")
                        .ok())
                .contains("'017f22e2-79b0-7000-8000-000000000000' AND '017f22e2-79b0-7fff-bfff-ffffffffffff'");
        assertThat(Run.of("range", "--from", "2026-01-01", "--to", "2026-01-01").refusal())
                .contains("empty");
        assertThat(Run.of("range", "--from", "1980-01-01", "--to", "1990-01-01").refusal())
                .contains("outside the layout");
        assertThat(Run.of("range", "--from", "01/02/2026", "--to", "2026-03-01").refusal())
                .contains("--from", "2000-01-01");
    }
}
