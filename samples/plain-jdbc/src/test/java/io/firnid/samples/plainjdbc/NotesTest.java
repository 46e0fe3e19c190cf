package io.firnid.samples.plainjdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.firnid.testkit.TestDatabase;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class NotesTest {
    @Test
    void oldAndNewNotesComeOutInOrderOfTimeAndASecondRunOnlyAddsOne() throws SQLException {
        try (TestDatabase database = TestDatabase.create();
                HikariDataSource pool = new HikariDataSource()) {
            pool.setDataSource(database.dataSource());
            ByteArrayOutputStream output = new ByteArrayOutputStream();
            Notes.run(pool, new PrintStream(output, true, UTF_8));

            String added = database.text(
                    "SELECT '/notes/' || firnid.public_id_text(public_id) || ' is the row ' || id FROM notes WHERE legacy_id IS NULL");
            assertThat(output.toString(UTF_8))
                    .startsWith(added)
                    .containsSubsequence(
                            "2019-03-01T09:00:00Z",
                            "Opened",
                            "2021-01-20T16:45:00Z",
                            "oven",
                            "2023-08-15T12:30:00Z",
                            "Moved",
                            "Switched");

            Notes.run(pool, new PrintStream(output, true, UTF_8));
            assertThat(database.number("SELECT count(*) FROM notes")).isEqualTo(5);
        }
    }
}
