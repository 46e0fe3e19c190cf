package io.firnid.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.migrations.internal.engine.MigrationEngine;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("thorough")
class SpecTest {
    private static final String SHOP = """
            CREATE TABLE posts (id serial PRIMARY KEY, created_at timestamp NOT NULL);
            CREATE TABLE favorites (id serial PRIMARY KEY, post_id integer REFERENCES posts);
            INSERT INTO posts (created_at) VALUES ('2021-06-01'), ('2020-01-01');
            INSERT INTO favorites (post_id) VALUES (2);""";

    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    private Path file;

    @BeforeEach
    void name(@TempDir Path folder) {
        file = folder.resolve("keys.yaml");
    }

    private Run firnid(String arguments) {
        return Run.on(
                database,
                Stream.of(arguments.split(" "))
                        .map(word -> word.replace("FILE", file.toString()))
                        .toArray(String[]::new));
    }

    private String written(String schema) throws IOException {
        database.execute(schema);
        firnid("inspect --write-spec FILE --zone UTC").ok();
        return Files.readString(file);
    }

    @Test
    void theWrittenFileServesEveryCommand() throws IOException {
        assertThat(written(SHOP))
                .contains(
                        "  posts:\n    created-at: created_at\n    zone: UTC\n",
                        "  favorites:\n    widen-only: true\n");
        firnid("prepare --spec FILE").ok();
        assertThat(firnid("status --spec FILE").ok()).containsOnlyOnce("3 of 3");
        assertThat(firnid("rollback --spec FILE --drop-public-ids").ok()).contains("Rolled back");

        firnid("migrate --spec FILE").ok();
        assertThat(firnid("verify --spec FILE").ok()).contains("posts", "favorites");
        assertThat(database.text(
                        "SELECT pg_typeof(f.id), f.id, legacy_id FROM favorites f JOIN posts p ON p.id = post_id"))
                .isEqualTo("bigint|1|2");
        firnid("revert --spec FILE").ok();
        assertThat(database.text("SELECT post_id FROM favorites")).isEqualTo("2");
    }

    @Test
    void aFileThatExistsIsKeptAndAMistakeInItNamesItsLine() throws IOException {
        database.execute(SHOP);
        Files.writeString(file, "tables:\n  posts:\n    widen-onyl: true\n");
        assertThat(firnid("inspect --write-spec FILE").refusal()).contains("exists");
        assertThat(firnid("migrate --spec FILE").refusal()).contains("keys.yaml, line 3", "widen-only");
        assertThat(firnid("inspect --write-spec FILE/below").refusal()).contains("cannot be written");
        for (String typed :
                List.of("migrate --table posts", "prepare --zone UTC", "verify --table posts", "revert --all")) {
            assertThat(firnid(typed + " --spec FILE").refusal()).contains("cannot be typed too");
        }
    }

    @Test
    void withoutAZoneNoneIsGuessed() throws IOException {
        database.execute(SHOP);
        assertThat(firnid("inspect --write-spec FILE").ok()).contains("Only widened: 2", "--zone");
        assertThat(Files.readString(file)).doesNotContain("\n    created-at");
        firnid("migrate --spec FILE").ok();
    }

    @Test
    void aTableThatIsLeftOutHasItsReason() throws IOException {
        String text = written(SHOP + """
                CREATE TABLE heap (n integer);
                CREATE TABLE pairs (post_id integer REFERENCES posts, place integer, PRIMARY KEY (post_id, place));
                CREATE TABLE bodies (post_id integer PRIMARY KEY REFERENCES posts, created_at timestamptz);
                CREATE TABLE codes (code text PRIMARY KEY);
                CREATE TABLE kinds (id smallint PRIMARY KEY);
                CREATE TABLE jobs (id uuid PRIMARY KEY, created_at timestamptz);
                CREATE TABLE wide (id bigserial PRIMARY KEY);
                CREATE TABLE databasechangeloglock (id integer PRIMARY KEY)""");
        assertThat(text)
                .containsPattern("#   heap: .*no primary key")
                .containsPattern("#   pairs: .*post_id follows posts.*place stays integer")
                .containsPattern("#   bodies: .*follows posts")
                .containsPattern("#   codes: .*text")
                .containsPattern("#   kinds: .*list of codes")
                .containsPattern("#   jobs: .*uuid")
                .containsPattern("#   wide: .*bigint already")
                .containsPattern("#   databasechangeloglock: .*migration tool");
        firnid("migrate --spec FILE").ok();
    }

    @Test
    void timesThatAreMissingOrOutOfRangeAreProvidedFor() throws IOException {
        assertThat(written("""
                CREATE TABLE old (id serial PRIMARY KEY, created_at timestamptz);
                INSERT INTO old (created_at) VALUES (NULL), ('1996-07-04Z'), ('infinity'), ('2020-01-01Z');
                CREATE TABLE clicks (id serial PRIMARY KEY, created bigint);
                INSERT INTO clicks (created) VALUES (1600000000000);
                CREATE TABLE logins (id serial PRIMARY KEY, created_at integer);
                INSERT INTO logins (created_at) VALUES (1600000000)"""))
                .contains(
                        "fallback-time: ",
                        "clamp-times: true",
                        "created-at-epoch-millis: created\n",
                        "created-at-epoch-seconds: created_at\n");
        firnid("migrate --spec FILE").ok();
    }

    @Test
    void referencesThatTheRowsConfirmAreDeclaredAndFollow() throws IOException {
        assertThat(written(SHOP + """
                CREATE TABLE pools (post_ids integer[], subject_id integer, subject_type text);
                INSERT INTO pools VALUES ('{2,1,2,9}', 2, 'Post'), ('{}', 2, 'User');
                CREATE TABLE bodies (post_id integer PRIMARY KEY, created_at timestamptz);
                INSERT INTO bodies VALUES (2, now())"""))
                .contains(
                        "\n      - pools.post_ids  # guess: 2 of its 3 sampled values",
                        "\n      - pools.subject_id:subject_type=Post ",
                        "keep-orphans: true")
                .containsPattern("#   bodies: .*follows posts");
        assertThat(firnid("migrate --spec FILE").refusal())
                .contains("add `not-referenced-by: [\"pools.subject_id:subject_type=User\"]`");
        Files.writeString(
                file,
                Files.readString(file)
                        .replace(
                                "    keep-orphans",
                                "    not-referenced-by: [\"pools.subject_id:subject_type=User\"]\n    keep-orphans"));
        firnid("migrate --spec FILE").ok();
        assertThat(database.rows("""
                SELECT post_ids[1] = id AND post_ids[4] = 9, subject_id = id FROM pools, posts JOIN bodies ON post_id = id
                WHERE legacy_id = 2 ORDER BY subject_type""")).containsExactly("t|t", "null|f");
    }

    @Test
    void aDoubtfulReferenceIsACommentThatWorksOnceItsMarkIsRemoved() throws IOException {
        String text = written(SHOP + """
                CREATE TABLE imports (post_id integer, last_post_id integer);
                INSERT INTO imports (post_id) VALUES (1), (70001), (70002)""");
        assertThat(text)
                .contains(
                        "      # - imports.post_id  # guess: 1 of its 3 sampled values",
                        "      # - imports.last_post_id  # guess: by its name alone");
        assertThat(firnid("migrate --spec FILE --dry-run").refusal())
                .contains("Blocker likely-reference (1)", "imports.post_id");

        Files.writeString(file, text.replace("# - imports.last", "- imports.last"));
        assertThat(firnid("migrate --spec FILE --dry-run --accept likely-reference")
                        .ok())
                .contains("likely-reference (1)", "imports.last_post_id -> posts");
    }

    @Test
    void aTableStepsDownToWhatThePlannerAllowsWithTheReason() throws IOException {
        assertThat(written("""
                CREATE TABLE taken (id serial PRIMARY KEY, created_at timestamptz, legacy_id text);
                CREATE TABLE timeless (id serial PRIMARY KEY, created_at timestamptz);
                INSERT INTO timeless DEFAULT VALUES;
                CREATE TABLE people (id serial PRIMARY KEY, created_at timestamptz);
                INSERT INTO people VALUES (-1, now());
                CREATE TABLE single (id serial PRIMARY KEY CHECK (id = 1), created_at timestamptz);
                CREATE TABLE base (person_id integer REFERENCES people); CREATE TABLE heir () INHERITS (base);
                CREATE TABLE tenants (id serial PRIMARY KEY, created_at timestamptz);
                CREATE TABLE events (tenant_id integer REFERENCES tenants) PARTITION BY LIST (tenant_id);
                CREATE TABLE lists (id serial PRIMARY KEY);
                CREATE TABLE entries (n integer, list_id integer GENERATED ALWAYS AS (n + 1) STORED REFERENCES lists)"""))
                .containsPattern("No new keys: .*legacy_id.*\n  taken:\n    widen-only")
                .containsPattern("No new keys: No row has a time.*\n  timeless:\n    widen-only")
                .containsPattern("No new keys: .*0 or less.*\n  people:\n    widen-only")
                .containsPattern("No new keys: .*compares single.id with 1.*\n  single:\n    widen-only")
                .containsPattern("No new keys: events.tenant_id is a partition key.*\n  tenants:\n    widen-only")
                .containsPattern("#   lists: .*Not widened: entries.list_id is a generated column");
        firnid("prepare --spec FILE").ok();
        firnid("migrate --spec FILE").ok();
    }

    @Test
    void tablesThatOnlyAPreparationCanTakeAreProposedWithThatCommand() throws IOException {
        database.execute(SHOP + """
                CREATE TABLE tenants (id serial PRIMARY KEY, created_at timestamptz DEFAULT '2024-01-01Z');
                CREATE TABLE events (tenant_id integer REFERENCES tenants) PARTITION BY HASH (tenant_id);
                CREATE TABLE events_0 PARTITION OF events FOR VALUES WITH (MODULUS 1, REMAINDER 0);
                CREATE TABLE tickets (id serial PRIMARY KEY, code text GENERATED ALWAYS AS ('T' || id::text) STORED);
                INSERT INTO tenants DEFAULT VALUES; INSERT INTO events VALUES (1); INSERT INTO tickets DEFAULT VALUES""");
        assertThat(firnid("inspect --write-spec FILE --zone UTC").ok())
                .contains("Left out: 1.", "must come first: tenants, tickets.", "then run: firnid prepare --spec");
        firnid("prepare --spec FILE --dry-run").ok();
        firnid("prepare --spec FILE").ok();
        firnid("migrate --spec FILE").ok();
        assertThat(
                        database.text(
                                "SELECT legacy_id, pg_typeof(k.id), code FROM events JOIN tenants t ON t.id = tenant_id, tickets k"))
                .isEqualTo("1|bigint|T1");
    }

    @Test
    void inspectGivesTheStateOfATableWhoseRunIsNotOver() {
        database.execute(SHOP + "SELECT setval('posts_id_seq', 2000000000)");
        firnid("prepare --table posts --widen-only").ok();
        assertThat(firnid("inspect").ok())
                .containsPattern("posts .* prepared\\R")
                .containsPattern("favorites .* see below")
                .contains("favorites is part of an unfinished prepared migration of posts")
                .doesNotContain("ready", "Running out");

        database.execute(
                "UPDATE firnid_prepare_posts SET details = details || '{\"phase\": \"EXPAND\"}' WHERE kind = 'migration'");
        assertThat(firnid("inspect --json").ok()).contains("\"state\": \"half prepared\"");

        firnid("rollback --table posts").ok();
        assertThat(firnid("inspect").ok()).containsPattern("posts .* ready");
    }

    @Test
    void whatTheRowsCannotSettleIsLeftToTheReader() throws IOException {
        assertThat(written("""
                CREATE TABLE reactions (id serial PRIMARY KEY, created_at timestamptz, reaction_id integer,
                                        model_id integer, model_type text);
                INSERT INTO reactions VALUES (1, now(), 1, 1, 'Commit')"""))
                .contains("      # - reactions.reaction_id ")
                .containsPattern("#   reactions.model_id:model_type=TYPE.*\"Commit\"");
    }

    @Test
    void aGuessThatCannotBeWidenedDoesNotKeepItsKeyNarrow() throws IOException {
        assertThat(written(SHOP + """
                CREATE TABLE visits (post_id integer);
                CREATE INDEX ON visits USING brin (post_id int4_minmax_multi_ops)"""))
                .containsPattern("references are not widened: The index .*\n  posts:\n    widen-only")
                .contains("      # - visits.post_id ");
        firnid("migrate --spec FILE").ok();
    }

    @Test
    void aRoleThatCannotReadTheRowsIsToldWhatWasNotChecked() throws SQLException {
        database.execute(SHOP);
        try (Connection stranger = database.createRole().getConnection()) {
            assertThat(new MigrationEngine(stranger, RunOptions.DEFAULT).proposeSpec(ZoneOffset.UTC))
                    .contains("were not checked: 2", "  posts:\n");
        }
    }

    @Test
    void aDatabaseThatNeedsNothingIsToldSo() {
        database.execute("CREATE TABLE wide (id bigserial PRIMARY KEY)");
        assertThat(firnid("inspect --write-spec FILE").ok())
                .contains("proposes no change")
                .doesNotContain("migrate --spec");
    }

    @Test
    void aFunctionThatWouldBreakRefusesARunFromTheFileAndOneThatIsTyped() throws IOException {
        written(SHOP
                + "; CREATE FUNCTION last_post() RETURNS bigint LANGUAGE sql AS $$ SELECT currval('posts_id_seq') $$");
        Files.writeString(file, "tables: {posts: {created-at: created_at, zone: UTC}}");
        assertThat(firnid("migrate --spec FILE").refusal()).contains("Blocker broken-function", "last_post");
        assertThat(firnid("migrate --table posts --created-at created_at --zone UTC --dry-run")
                        .refusal())
                .contains("Blocker broken-function");
    }

    @Test
    void oddNamesStayNames() throws IOException {
        String text = written("""
                CREATE SCHEMA "a.b";
                CREATE TABLE "a.b"."no: #1" (id serial PRIMARY KEY, "created
                  evil: {keep-keys: true}" timestamptz);
                CREATE TABLE "null" (id serial PRIMARY KEY);
                CREATE TABLE "Größe ""2""\" (id serial PRIMARY KEY);
                CREATE TABLE "left
                  out: {}" (n integer)""");
        assertThat(text).contains("Größe");
        assertThat(firnid("migrate --spec FILE").ok()).contains("3 tables");
    }

    @Test
    void inspectGivesTheCommandForAKeyThatIsRunningOutInEitherDirection() {
        database.execute("""
                CREATE TABLE "Rising Fast" (id serial PRIMARY KEY);
                INSERT INTO "Rising Fast" VALUES (2000000000);
                CREATE TABLE falling (id integer GENERATED ALWAYS AS IDENTITY (START -2100000000 INCREMENT -1) PRIMARY KEY);
                INSERT INTO falling DEFAULT VALUES;
                CREATE TABLE roomy (id serial PRIMARY KEY);
                CREATE TABLE databasechangeloglock (id integer PRIMARY KEY)""");
        assertThat(firnid("inspect").ok())
                .containsSubsequence(
                        "falling, 97.8% used",
                        "firnid prepare --table falling --widen-only",
                        "93.1% used",
                        "--table 'Rising Fast' --widen-only")
                .doesNotContain("--table roomy", "databasechangeloglock");
    }
}
