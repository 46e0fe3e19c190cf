package io.firnid.conventions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.firnid.jdbc.FirnidSchema;
import io.firnid.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ManualSqlTest {
    private static TestDatabase database;
    private static String role;

    @BeforeAll
    static void createWhatTheManualNames() throws SQLException {
        database = TestDatabase.create();
        role = database.createRole().getUser();
        try (Connection connection = database.connect()) {
            FirnidSchema.install(connection);
        }
        database.execute("""
                CREATE TABLE links AS SELECT 'x7Gq0Zb' AS code;
                CREATE TABLE shop (id bigint, legacy_id integer);
                CREATE TABLE event (payload jsonb)""");
    }

    @AfterAll
    static void drop() {
        database.close();
    }

    static List<String> blocks() {
        return Manual.blocks().stream()
                .filter(block -> block.language().equals("sql"))
                .map(Manual.Block::code)
                .toList();
    }

    @ParameterizedTest
    @MethodSource("blocks")
    void everyBlockRuns(String sql) {
        assertThatCode(() -> database.execute(sql.replace(" TO app;", " TO " + role + ";")))
                .doesNotThrowAnyException();
    }

    @Test
    void theReferenceListsEveryPublicFunction() {
        assertThat(Pattern.compile("`firnid\\.(\\w+)\\(")
                        .matcher(Manual.read(Path.of("docs/reference.md")))
                        .results()
                        .map(function -> function.group(1)))
                .hasSameElementsAs(database.rows(
                        "SELECT proname FROM pg_proc WHERE pronamespace = 'firnid'::regnamespace AND proname !~ '^_'"));
    }
}
