package io.firnid.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.firnid.ConfigurationException;
import io.firnid.migrations.internal.export.KeyExport;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "map",
        header = "Write a table's old keys, new keys and public IDs as CSV.",
        description = {
            "After a revert, it writes the rows that the revert renumbered.",
            "%nExample:",
            "  firnid map --table orders --url postgres://owner@localhost/shop > orders.csv"
        })
final class MapCommand extends Subcommand {
    @Option(names = "--table", paramLabel = "TABLE", required = true, description = SharedHelp.ONE_TABLE)
    List<String> names = new ArrayList<>();

    @Mixin
    final DatabaseOptions database = new DatabaseOptions();

    @Override
    public Integer call() throws SQLException, IOException {
        if (names.size() > 1) {
            throw new ConfigurationException("A map is of one table. Run the command once for each.");
        }
        try (Connection connection = database.connect(terminal());
                OutputStream out =
                        new BufferedOutputStream(new TerminalStream(terminal().out()), 1 << 16)) {
            KeyExport.write(connection, names.get(0), out);
        }
        return Firnid.OK;
    }

    /** Passes whole rows on, and fails as soon as nobody reads them. */
    private static final class TerminalStream extends OutputStream {
        private final PrintWriter out;

        TerminalStream(PrintWriter out) {
            this.out = out;
        }

        @Override
        public void write(int one) throws IOException {
            write(new byte[] {(byte) one}, 0, 1);
        }

        @Override
        public void write(byte[] rows, int from, int length) throws IOException {
            out.write(new String(rows, from, length, UTF_8));
            if (out.checkError()) {
                throw new IOException("the map could not be written whole");
            }
        }
    }
}
