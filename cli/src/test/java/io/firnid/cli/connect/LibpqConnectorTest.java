package io.firnid.cli.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.testkit.PrivateServer;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import jdk.net.ExtendedSocketOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What cannot be compared with psql: the reading of settings, and the default socket, which here is the test's own. */
class LibpqConnectorTest {
    @TempDir
    Path home;

    private Environment environment(Map<String, String> more) {
        Map<String, String> variables = new HashMap<>(Map.of("HOME", home.toString(), "PGSYSCONFDIR", home.toString()));
        variables.putAll(more);
        return new Environment(variables, home);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            postgres://ann:p%40ss+w@db:6432/shop|db:6432/shop|ann|p@ss+w
            ' POSTGRESQL://ann:p@ss@db/my%20shop '|db:7777/my shop|ann|p@ss
            jdbc:postgresql://a,[::1]:1/shop?user=ann@corp&password=a+b%26|a:7777,[::1]:1/shop|ann@corp|a b&
            jdbc:postgresql:shop|envhost:7777/shop|envuser|envpass
            postgres:///?host=db&port=1&dbname=shop|db:1/shop|envuser|envpass
            host=::1,b dbname='my shop' password=a\\ b|[::1]:7777,b:7777/my shop|envuser|a b
            |envhost:7777/envdb|envuser|envpass
            """)
    void theUrlComesFirstAndTheVariablesFillItsGaps(String url, String place, String user, String password) {
        ConnectionParameters parameters = ConnectionParameters.gather(
                url,
                null,
                environment(Map.of(
                        "PGHOST", "envhost",
                        "PGPORT", "7777",
                        "PGDATABASE", "envdb",
                        "PGUSER", "envuser",
                        "PGPASSWORD", "envpass",
                        "PGSSLMODE", "verify-full")));
        String hosts = Address.all(parameters, home, false).stream()
                .map(Address::toString)
                .collect(Collectors.joining(","));
        assertThat(hosts + "/" + parameters.value(Keyword.DBNAME).orElseThrow()).isEqualTo(place);
        assertThat(parameters.value(Keyword.USER)).hasValue(user);
        assertThat(parameters.value(Keyword.PASSWORD)).hasValue(password);
        assertThat(parameters.value(Keyword.SSLMODE)).hasValue("verify-full");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mysql://ann:hunter2@db/shop",
                "postgres://ann:hunter2/x@db/shop",
                "postgres://ann:12?hunter2@db/shop",
                "postgres://ann:hunter2%zz@db/shop",
                "postgres://ann:hunter2",
                "host=db password='hunter2",
                "host=db password=my hunter2",
                ""
            })
    void aUrlThatCannotBeReadIsNotQuoted(String url) {
        assertThatThrownBy(() -> new LibpqConnector(url, null, environment(Map.of())))
                .hasMessageContaining("postgres://user@host")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void noDatabaseIsGuessed() throws Exception {
        Files.writeString(home.resolve(".pg_service.conf"), "[vague]\nuser=ann\n");
        assertThatThrownBy(() -> new LibpqConnector(null, null, environment(Map.of())))
                .hasMessageContaining("No database is named. Give --url");
        assertThatThrownBy(() -> new LibpqConnector(null, null, environment(Map.of("PGSERVICE", "vague"))))
                .hasMessageContaining("No database is named");
    }

    @Test
    void filesSavedOnWindowsAreRead() throws Exception {
        Files.writeString(home.resolve(".pg_service.conf"), "\uFEFF[live]\r\nhost=db\r\n");
        Files.writeString(home.resolve(".pgpass"), "\uFEFFdb:1:*:*:caf\u00e9\r\n");
        assertThat(ConnectionParameters.gather("service=live", null, environment(Map.of()))
                        .value(Keyword.HOST))
                .hasValue("db");
        assertThat(PasswordFile.read(home.resolve(".pgpass")).find("db", 1, "shop", "ann"))
                .hasValue("caf\u00e9");
    }

    @Test
    void theKeepalivesReachTheSocket() throws Exception {
        Properties properties = new Properties();
        String url = "host=db keepalives_idle=31 keepalives_interval=7 keepalives_count=4";
        properties.putAll(new LibpqConnector(url, null, environment(Map.of()))
                .routes()
                .get(0)
                .attempts()
                .get(0));
        assertThat(properties)
                .containsEntry("tcpKeepAlive", "true")
                .containsEntry("socketFactory", LibpqSocketFactory.class.getName());
        try (Socket socket = new LibpqSocketFactory(properties).createSocket()) {
            assertThat(socket.getOption(ExtendedSocketOptions.TCP_KEEPIDLE)).isEqualTo(31);
            assertThat(socket.getOption(ExtendedSocketOptions.TCP_KEEPINTERVAL)).isEqualTo(7);
            assertThat(socket.getOption(ExtendedSocketOptions.TCP_KEEPCOUNT)).isEqualTo(4);
        }
    }

    @Test
    void withNoHostTheDefaultSocketComesFirstAndThenLocalhost() throws Exception {
        Files.writeString(home.resolve("hba"), """
                local all ann scram-sha-256
                local all bob peer
                host all all 127.0.0.1/32 trust
                """);
        try (PrivateServer server = PrivateServer.start(Map.of(
                "listen_addresses", "127.0.0.1",
                "unix_socket_directories", home.toString(),
                "hba_file", home.resolve("hba").toString()))) {
            server.createDatabase().execute("CREATE USER ann PASSWORD 'hunter2'; CREATE USER bob");
            Files.writeString(home.resolve(".pgpass"), "localhost:*:*:ann:hunter2\n");
            Environment environment = environment(Map.of("PGPORT", "" + server.port(), "PGDATABASE", "postgres"));
            assertThat(overSocket(new LibpqConnector(null, "ann", environment))).isTrue();
            assertThat(overSocket(new LibpqConnector(null, "bob", environment))).isFalse();
            assertThat(overSocket(new LibpqConnector("jdbc:postgresql:postgres", "ann", environment)))
                    .isFalse();
            Environment noSocket = new Environment(environment.variables(), home.resolve("empty"));
            assertThat(overSocket(new LibpqConnector(null, "ann", noSocket))).isFalse();
        }
    }

    private static boolean overSocket(LibpqConnector connector) throws SQLException {
        try (Connection connection = connector.open(null);
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("SELECT inet_server_addr() IS NULL")) {
            assertThat(result.next()).isTrue();
            return result.getBoolean(1);
        }
    }
}
