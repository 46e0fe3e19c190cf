package io.firnid.migrations;

import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.IdParts;
import io.firnid.Layout;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class TimesTest {
    private static final Rekey EVENTS = Rekey.table("events").withoutPublicId();
    private static final String UNUSABLE = """
            CREATE TABLE events (id serial PRIMARY KEY, at timestamptz);
            INSERT INTO events (at) VALUES ('2020-01-01Z'), (NULL), ('infinity'), ('-infinity'), ('2999-01-01Z'),
                                           ('1996-07-04Z'), ('1999-01-01Z')""";

    @Test
    void aHundredThousandRowsOfOneDateGetDistinctKeysInTheOldOrderAndTheSameOnASecondRun() throws Exception {
        try (Legacy legacy = new Legacy("""
                CREATE TABLE events (id int PRIMARY KEY, day date);
                INSERT INTO events SELECT g, '2020-02-29' FROM generate_series(100000, 1, -1) g""")) {
            Rekey events = EVENTS.createdAt("day").zone(ZoneOffset.UTC);
            String keys = "SELECT md5(string_agg(id::text, ' ' ORDER BY legacy_id)) FROM events";
            legacy.migrate(events);
            String first = legacy.text(keys);

            assertThat(legacy.text("""
                    SELECT count(*) FROM (SELECT legacy_id, rank() OVER (ORDER BY id) FROM events) r WHERE rank = legacy_id""")).isEqualTo("100000");
            assertThat(legacy.notes)
                    .containsExactly("events: 100000 rows verified; keys lie at most 24 ms after their rows' times.");
            legacy.revert();
            legacy.migrate(events);
            assertThat(legacy.text(keys)).isEqualTo(first);
        }
    }

    @Test
    void everySourceOfTimeGivesTheSameInstantWhateverTheSessionsZone() throws Exception {
        Map<String, UnaryOperator<Rekey>> sources = new LinkedHashMap<>();
        sources.put("timestamptz '2021-07-01 10:00:00.123999Z'", table -> table.createdAt("at"));
        sources.put(
                "timestamp '2021-07-01 12:00:00.123'",
                table -> table.createdAt("at").zone(ZoneId.of("CET")));
        sources.put(
                "timestamp '2021-07-01 15:30:00.123'",
                table -> table.createdAt("at").zone(ZoneId.of("+05:30")));
        sources.put(
                "timestamp '2021-07-01 06:00:00.123'",
                table -> table.createdAt("at").zone(ZoneId.of("America/New_York")));
        sources.put("1625133600.123", table -> table.createdAtEpochSeconds("at"));
        sources.put("1625133600123", table -> table.createdAtEpochMillis("at"));
        sources.put(
                "jsonb '{\"t\": \"2021-07-01 10:00:00.123\"}'",
                table -> table.createdAtExpression(
                        "CASE WHEN at ? 't' THEN (at ->> 't')::timestamptz END -- $firnid$ <key>"));
        try (Legacy legacy = new Legacy("SET timezone = 'Pacific/Auckland'")) {
            List<Rekey> tables = new ArrayList<>();
            sources.forEach((value, source) -> {
                String name = "t" + tables.size();
                legacy.execute("CREATE TABLE " + name + " AS SELECT 1 id, " + value + " AS at; ALTER TABLE " + name
                        + " ADD PRIMARY KEY (id)");
                tables.add(source.apply(Rekey.table(name)));
            });
            legacy.migrate(tables.toArray(Rekey[]::new));

            long expected = Layout.DEFAULT.encode(Instant.parse("2021-07-01T10:00:00.123Z"), 0, 1023, 0);
            assertThat(tables)
                    .allSatisfy(table -> assertThat(legacy.text("SELECT id FROM " + table.tableName()))
                            .isEqualTo(String.valueOf(expected)));
        }
    }

    @Test
    void unusableTimesAreCountedBeforeAnyWriteWithAnEpochThatWouldFit() throws Exception {
        try (Legacy legacy = new Legacy(UNUSABLE)) {
            assertThat(legacy.refusal(EVENTS.createdAt("at")))
                    .satisfiesExactly(
                            early -> assertThat(early)
                                    .startsWith(
                                            "events.at: 2 rows before the epoch 2000-01-01 (earliest 1996-07-04). Choose the epoch 1996-01-01"),
                            future ->
                                    assertThat(future).startsWith("events.at: 1 row in the future (latest 2999-01-01"),
                            infinite -> assertThat(infinite).startsWith("events.at: 2 rows with an infinite time"),
                            missing -> assertThat(missing).startsWith("events.at: 1 row with a NULL time"));
            assertThat(legacy.refusal(EVENTS.createdAt("at").clampTimes()))
                    .singleElement()
                    .asString()
                    .contains("NULL time");
            assertThat(legacy.refusal(EVENTS.createdAt("at").fallbackTime(Instant.EPOCH)))
                    .singleElement()
                    .asString()
                    .contains("fallback time 1970");
        }
    }

    @Test
    void unusableTimesTakeTheFallbackOrAreClamped() throws Exception {
        try (Legacy legacy = new Legacy(UNUSABLE)) {
            Rekey events = EVENTS.createdAt("at").fallbackTime(Instant.parse("2010-06-01T00:00:00Z"));
            String years = """
                    SELECT CASE WHEN firnid.id_time(id) > now() - interval '1 hour' THEN 'now'
                                ELSE to_char(firnid.id_time(id) AT TIME ZONE 'UTC', 'YYYY') END FROM events ORDER BY legacy_id""";
            legacy.roundTrip(
                    () -> assertThat(legacy.rows(years))
                            .containsExactly("2020", "2010", "2010", "2010", "2010", "2010", "2010"),
                    events);
            legacy.roundTrip(
                    () -> assertThat(legacy.rows(years))
                            .containsExactly("2020", "2010", "now", "2000", "now", "2000", "2000"),
                    events.clampTimes());
        }
    }

    @Test
    void everyNewKeyExceedsEveryOldOne() throws Exception {
        try (Legacy legacy = new Legacy("""
                CREATE TABLE events (id bigint PRIMARY KEY, at timestamptz);
                INSERT INTO events VALUES (-5, '2000-01-01Z'), (2000000000, '2000-01-01Z')""")) {
            String exceeds = "SELECT min(id) > max(legacy_id) FROM events";
            legacy.roundTrip(() -> assertThat(legacy.text(exceeds)).isEqualTo("t"), EVENTS.createdAt("at"));

            legacy.execute("INSERT INTO events VALUES (1000000000000000, '2020-01-01Z')");
            assertThat(legacy.refusal(EVENTS.createdAt("at")))
                    .singleElement()
                    .asString()
                    .contains("2 rows so early");
            legacy.roundTrip(
                    () -> assertThat(legacy.text(exceeds)).isEqualTo("t"),
                    EVENTS.createdAt("at").clampTimes());

            legacy.execute("INSERT INTO events VALUES (9223372036854775807, '2020-01-01Z')");
            assertThat(legacy.refusal(EVENTS.createdAt("at"))).anyMatch(problem -> problem.contains("the highest key"));
            assertThat(legacy.refusal(EVENTS.keepKeys()))
                    .singleElement()
                    .asString()
                    .contains("the highest key");
        }
    }

    @Test
    void aSourceThatCannotBeReadIsRefusedWithItsRemedy() throws Exception {
        try (Legacy legacy = new Legacy("""
                CREATE TABLE events (id int PRIMARY KEY, day date, millis bigint, note text, parent int REFERENCES events);
                INSERT INTO events VALUES (1, '2020-01-01', 1700000000000, '', NULL)""")) {
            Map.of(
                            EVENTS,
                            "has no source of time",
                            EVENTS.createdAt("day"),
                            "State the zone",
                            EVENTS.createdAt("millis"),
                            "epoch seconds or epoch milliseconds",
                            EVENTS.createdAt("note"),
                            "is of type text, not a time",
                            EVENTS.createdAt("nope"),
                            "has no column nope",
                            EVENTS.createdAtEpochSeconds("millis"),
                            "in the future (latest 55840-",
                            EVENTS.createdAtExpression("nope"),
                            "is not valid: column \"nope\" does not exist",
                            EVENTS.createdAtExpression("day + 1"),
                            "State the zone",
                            EVENTS.createdAtOfParent("parent"),
                            "leads back to itself",
                            EVENTS.createdAtOfParent("millis"),
                            "refers to no table")
                    .forEach((request, words) -> assertThat(legacy.refusal(request))
                            .singleElement()
                            .asString()
                            .contains(words));
        }
    }

    @Test
    void aParentLendsItsTimeWhetherItIsMigratedBeforeOrNever() throws Exception {
        try (Legacy legacy = new Legacy("""
                CREATE TABLE batches (code int PRIMARY KEY, at timestamptz);
                CREATE TABLE events (id int PRIMARY KEY, batch int REFERENCES batches);
                INSERT INTO batches VALUES (7, '2019-05-05 05:05:05.005Z');
                INSERT INTO events VALUES (1, 7)""")) {
            Runnable hasParentsTime =
                    () -> assertThat(legacy.text("SELECT firnid.id_time(id) = at FROM events, batches"))
                            .isEqualTo("t");
            assertThat(legacy.refusal(EVENTS.createdAtOfParent("batch")))
                    .singleElement()
                    .asString()
                    .contains("gets no time");
            legacy.roundTrip(hasParentsTime, EVENTS.createdAtOfParent("batch", "at"));

            legacy.migrate(Rekey.table("batches").createdAt("at"));
            legacy.migrate(EVENTS.createdAtOfParent("batch"));
            hasParentsTime.run();
        }
    }

    @Test
    void keysCarryTheLayoutNamespaceAndDatacenterThatWereAskedFor() throws Exception {
        Layout layout = Layout.DATACENTERS.withEpoch(Instant.parse("1960-01-01T00:00:00Z"));
        Layout roomy = Layout.of(layout.epoch(), 43, 5, 5, 10);
        try (Legacy legacy = new Legacy("""
                CREATE TABLE events (id int PRIMARY KEY, at timestamptz);
                INSERT INTO events VALUES (1, '1965-03-04 05:06:07.0089Z')""")) {
            legacy.migrator()
                    .layout(roomy)
                    .namespace("eu")
                    .datacenter(9)
                    .migrate(List.of(EVENTS.createdAt("at")), Progress.NONE);

            assertThat(Long.parseLong(legacy.text("SELECT id FROM events")))
                    .isEqualTo(roomy.encode(Instant.parse("1965-03-04T05:06:07.008Z"), 9, 31, 0));
            IdParts added =
                    roomy.decode(Long.parseLong(legacy.text("INSERT INTO events (at) VALUES (now()) RETURNING id")));
            assertThat(List.of(added.datacenter(), added.machine())).containsExactly(9, 30);
            assertThat(legacy.refusal(EVENTS.createdAt("at")))
                    .singleElement()
                    .asString()
                    .contains("was migrated with layout 43/5/5/10");
        }
    }
}
