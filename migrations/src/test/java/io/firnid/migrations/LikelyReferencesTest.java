package io.firnid.migrations;

import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.migrations.report.Finding;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;

class LikelyReferencesTest {
    private static final Rekey POSTS = Rekey.table("posts").createdAt("created_at");
    private static final String SCHEMA = """
            CREATE TABLE posts (id serial PRIMARY KEY, created_at timestamptz DEFAULT now());
            CREATE TABLE forum_posts (id serial PRIMARY KEY);
            INSERT INTO posts SELECT FROM generate_series(1, 3);
            """;

    private static List<String> suspects(Legacy legacy, Rekey table) {
        return careless(legacy).plan(List.of(table)).findings().stream()
                .filter(finding -> finding.code().startsWith("likely-"))
                .map(Finding::subject)
                .distinct()
                .toList();
    }

    private static Migrator careless(Legacy legacy) {
        return legacy.migrator().accept("likely-reference", "likely-polymorphic");
    }

    @Test
    void aNameThatHasAForeignKeyInAnotherTableIsALikelyReference() throws Exception {
        try (Legacy legacy = new Legacy("""
                CREATE TABLE shop (id serial PRIMARY KEY, created_at timestamptz);
                CREATE TABLE item (seller_id integer REFERENCES shop);
                CREATE TABLE note (seller_id integer)""")) {
            assertThat(legacy.migrator()
                            .plan(List.of(Rekey.table("shop").createdAt("created_at")))
                            .warnings())
                    .singleElement()
                    .asString()
                    .startsWith("note.seller_id looks like a reference to shop");
        }
    }

    @Test
    void aColumnThatAnotherTableFitsBetterOrWhoseValuesAreNoKeysIsNoSuspect() throws Exception {
        try (Legacy legacy = new Legacy(SCHEMA + """
                CREATE TABLE votes (forum_post_id integer, external_post_id integer, blog_post_id bigint, post_key text,
                                    last_post_id integer, post_id integer, post_ref text, post_ids bigint[]);
                INSERT INTO votes VALUES (1, 1, 900, 'abc', 2, 900, '3', '{1}')""")) {
            assertThat(suspects(legacy, POSTS))
                    .containsExactly("votes.last_post_id", "votes.post_ref", "votes.post_ids");
            assertThat(suspects(legacy, Rekey.table("posts").widenOnly())).containsExactly("votes.last_post_id");
        }
    }

    @Test
    void aPolymorphicColumnIsNamedUnlessItsTypesAreDeclaredOrNameOtherTables() throws Exception {
        try (Legacy legacy = new Legacy(SCHEMA + """
                CREATE TABLE links (ours_id bigint, ours_type text, theirs_id bigint, theirs_type text,
                                    coded_id bigint, coded_type smallint, narrow_id integer, narrow_type text,
                                    unused_id bigint, unused_type text);
                INSERT INTO links VALUES (1, 'Post', 1, 'ForumPost', 1, 7), (2, 'Blog::Post', 1, 'ForumPost', 1, 7)""")) {
            assertThat(suspects(legacy, POSTS)).containsExactly("links.ours_id", "links.coded_id", "links.narrow_id");

            Rekey half = POSTS.polymorphicReference("links.ours_id", "ours_type", "Post");
            assertThat(careless(legacy).plan(List.of(half)).warnings())
                    .anyMatch(warning ->
                            warning.contains("where ours_type is \"Blog::Post\", looks like a reference to posts"));
            assertThat(suspects(legacy, half.polymorphicReference("links.ours_id", "ours_type", "Blog::Post")))
                    .doesNotContain("links.ours_id");
        }
    }

    @Test
    void irregularPluralsAuditTablesAndUnknownTypesAreNamed() throws Exception {
        try (Legacy legacy = new Legacy("""
                CREATE TABLE people (id serial PRIMARY KEY, created_at timestamptz DEFAULT now(), person_no integer DEFAULT 1);
                INSERT INTO people DEFAULT VALUES;
                CREATE TABLE notes AS SELECT 1 AS person_id, 1 AS about_id, unnest(ARRAY['Person', 'Admin']) AS about_type;
                CREATE TABLE audit AS SELECT 1 AS row_id, 'people' AS table_name""")) {
            Rekey people = Rekey.table("people").createdAt("created_at");
            assertThat(suspects(legacy, people))
                    .containsExactlyInAnyOrder("notes.person_id", "notes.about_id", "audit.row_id");
            assertThat(careless(legacy)
                            .plan(List.of(people.polymorphicReference("notes.about_id", "about_type", "Person")))
                            .warnings())
                    .anyMatch(warning -> warning.contains("about_type is \"Admin\""));
        }
    }

    @Test
    void theFirstWordOfATablesNameDoesNotClaimItsColumns() throws Exception {
        try (Legacy legacy = new Legacy(SCHEMA + """
                CREATE TABLE users (id serial PRIMARY KEY, created_at timestamptz DEFAULT now());
                CREATE TABLE post_comments (id int PRIMARY KEY, created_at timestamptz DEFAULT now(), author_id int DEFAULT 1);
                INSERT INTO users DEFAULT VALUES; INSERT INTO post_comments VALUES (1);
                CREATE TABLE post_comments_aud AS SELECT 1 AS id, 1 AS rev;
                CREATE TABLE versions AS SELECT '1' AS whodunnit""")) {
            assertThat(suspects(legacy, POSTS)).isEmpty();
            assertThat(suspects(legacy, Rekey.table("users").createdAt("created_at")))
                    .containsExactlyInAnyOrder("post_comments.author_id", "versions.whodunnit");
            assertThat(suspects(legacy, Rekey.table("post_comments").createdAt("created_at")))
                    .containsExactly("post_comments_aud.id");
            assertThat(legacy.proposeSpec(ZoneOffset.UTC)).doesNotContain("keys of posts");
        }
    }

    @Test
    void aNameThatFitsATableOfItsOwnModuleTooIsSuspectForBothAndDeclaredForNeither() throws Exception {
        try (Legacy legacy = new Legacy(SCHEMA + """
                ALTER TABLE forum_posts ADD created_at timestamptz DEFAULT now();
                INSERT INTO forum_posts DEFAULT VALUES;
                CREATE TABLE forum_votes AS SELECT 1 AS post_id""")) {
            assertThat(suspects(legacy, POSTS)).containsExactly("forum_votes.post_id");
            assertThat(suspects(legacy, Rekey.table("forum_posts").createdAt("created_at")))
                    .containsExactly("forum_votes.post_id");
            assertThat(legacy.proposeSpec(ZoneOffset.UTC).lines())
                    .filteredOn(line -> line.contains("- forum_votes.post_id"))
                    .hasSize(2)
                    .allMatch(line -> line.strip().startsWith("#"));
        }
    }

    @Test
    void aWordThatNamesATableIsNoOtherSystem() throws Exception {
        try (Legacy legacy = new Legacy("""
                CREATE TABLE providers (id serial PRIMARY KEY, created_at timestamptz DEFAULT now());
                INSERT INTO providers DEFAULT VALUES;
                CREATE TABLE visits AS SELECT 1 AS referring_provider_id, 1 AS external_provider_id""")) {
            assertThat(suspects(legacy, Rekey.table("providers").createdAt("created_at")))
                    .containsExactly("visits.referring_provider_id");
        }
    }

    @Test
    void aNumberIsNoReferenceToDeclareUnasked() throws Exception {
        try (Legacy legacy = new Legacy(SCHEMA + """
                CREATE TABLE users (id serial PRIMARY KEY, created_at timestamptz DEFAULT now());
                INSERT INTO users DEFAULT VALUES;
                CREATE TABLE marks AS SELECT 1 AS post_no, 1 AS multiplied_by, 1 AS created_by""")) {
            assertThat(legacy.proposeSpec(ZoneOffset.UTC)
                            .lines()
                            .filter(line -> line.strip().startsWith("- marks.")))
                    .singleElement()
                    .asString()
                    .contains("created_by");
        }
    }

    @Test
    void aColumnWhoseRowsCannotBeReadStaysSuspect() throws Exception {
        try (Legacy legacy = new Legacy(SCHEMA + """
                CREATE TABLE links (about_id bigint, about_type text);
                INSERT INTO links VALUES (1, 'ForumPost')""");
                var other = legacy.db.connect()) {
            assertThat(suspects(legacy, POSTS)).isEmpty();
            other.setAutoCommit(false);
            other.createStatement().execute("LOCK links");
            assertThat(suspects(legacy, POSTS)).containsExactly("links.about_id");
        }
    }

    @Test
    void aColumnWithSeveralParentsIsWidenedEitherWay() throws Exception {
        String schema = SCHEMA + """
                CREATE TABLE both_ways (n integer REFERENCES posts REFERENCES forum_posts);
                INSERT INTO forum_posts VALUES (1); INSERT INTO both_ways VALUES (1)""";
        Rekey posts = Rekey.table("posts").widenOnly();
        for (List<Rekey> tables : List.of(
                List.of(posts), List.of(posts, Rekey.table("forum_posts").widenOnly()))) {
            try (Legacy inPlace = new Legacy(schema);
                    Legacy prepared = new Legacy(schema)) {
                prepared.migrator().prepare(tables, Progress.NONE);
                for (Legacy legacy : List.of(inPlace, prepared)) {
                    legacy.migrate(tables.toArray(Rekey[]::new));
                    assertThat(legacy.text("SELECT pg_typeof(n), n FROM both_ways"))
                            .isEqualTo("bigint|1");
                }
                prepared.snapshot().assertAlike(inPlace.snapshot());
            }
        }
    }
}
