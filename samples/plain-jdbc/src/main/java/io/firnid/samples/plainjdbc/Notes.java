package io.firnid.samples.plainjdbc;

import com.zaxxer.hikari.HikariDataSource;
import io.firnid.PublicId;
import io.firnid.Snowflake;
import io.firnid.jdbc.KeyedTable;
import io.firnid.jdbc.PostgresLeases;
import io.firnid.jdbc.RowIds;
import io.firnid.migrations.Rekey;
import io.firnid.migrations.SnowflakeMigration;
import java.io.PrintStream;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.UUID;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;

/** Migrates a legacy table, adds a row, finds it by its public ID, and lists old and new rows in key order. */
public final class Notes {
    private Notes() {}

    static final class V2__Snowflake_keys extends SnowflakeMigration {
        @Override
        protected List<Rekey> tables() {
            return List.of(Rekey.table("notes").createdAt("created_at"));
        }
    }

    /** Takes the JDBC URL of an empty database, with its user and password. */
    public static void main(String[] arguments) throws SQLException {
        if (arguments.length != 1) {
            System.err.println("Give one JDBC URL, such as jdbc:postgresql://127.0.0.1/notes?user=notes");
            System.exit(2);
        }
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setJdbcUrl(arguments[0]);
            run(pool, System.out);
        }
    }

    static void run(DataSource pool, PrintStream out) throws SQLException {
        Flyway.configure()
                .dataSource(pool)
                .javaMigrations(new V2__Snowflake_keys())
                .load()
                .migrate();

        try (Snowflake ids =
                        Snowflake.builder().machineIds(PostgresLeases.in(pool)).build();
                Connection connection = pool.getConnection();
                Statement query = connection.createStatement()) {
            KeyedTable notes = KeyedTable.of(ids, "notes", "body");
            RowIds added = notes.insert(connection, "Switched to Snowflake keys");

            String inUrl = added.publicId().toString();
            long key = notes.findKey(connection, PublicId.parse(inUrl)).orElseThrow();
            out.println("/notes/" + inUrl + " is the row " + key);

            try (ResultSet row = query.executeQuery("SELECT id, public_id, body FROM notes ORDER BY id")) {
                while (row.next()) {
                    PublicId publicId = PublicId.of(row.getObject("public_id", UUID.class));
                    out.println(ids.layout().decode(row.getLong("id")).time() + "  " + publicId + "  "
                            + row.getString("body"));
                }
            }
        }
    }
}
