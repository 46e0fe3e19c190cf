package io.firnid.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.jdbc.internal.Sql;
import io.firnid.testkit.TestDatabase;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class SchemaVersionsTest {
    @Test
    void theScriptsOfVersionOneNeverChange() throws NoSuchAlgorithmException {
        MessageDigest digest = MessageDigest.getInstance("SHA-256");
        for (String name : List.of("keys", "leases", "namespaces", "public-ids", "short-keys")) {
            digest.update(Sql.resource(FirnidSchema.class, "schema/1-" + name + ".sql")
                    .getBytes(UTF_8));
        }
        assertThat(HexFormat.of().formatHex(digest.digest()))
                .as("Databases that have version 1 will not run it again. Put the change into a new version.")
                .isEqualTo("d2f75cdb232261d17aef5f701c387c05ef658ed1bda223038750e500937ec331");
    }

    @Test
    void aLaterVersionRunsOnlyItsOwnScriptsAndKeepsTheData() {
        List<List<String>> versions = new ArrayList<>(FirnidSchema.VERSIONS);
        versions.add(List.of("later.sql"));
        try (TestDatabase database = TestDatabase.create()) {
            database.execute(FirnidSchema.sql());
            long key = database.number("SELECT firnid.next_id()");

            database.execute(FirnidSchema.sql(versions));
            database.execute(FirnidSchema.sql(versions));

            assertThat(database.number("SELECT version FROM firnid.schema_version"))
                    .isEqualTo(versions.size());
            assertThat(database.text("SELECT used, added_later FROM firnid.namespaces"))
                    .isEqualTo("t|7");
            assertThat(database.number("SELECT firnid.next_id()")).isGreaterThan(key);
        }
    }
}
