package io.firnid.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.ConfigurationException;
import io.firnid.testkit.Programs;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;

/** The command and the real psql get the same URL, variables and files, and must end up in the same place. */
@Tag("thorough")
class LikePsqlTest {
    private static final String SESSION = """
            SELECT concat_ws(' ', current_user, current_database(),
                CASE WHEN pg_is_in_recovery() THEN 'standby' ELSE 'primary' END,
                CASE WHEN inet_server_addr() IS NULL THEN 'socket' WHEN ssl THEN 'tls' ELSE 'plain' END)
            FROM pg_stat_ssl WHERE pid = pg_backend_pid()""";

    private static GuardedServers servers;
    private static String psql;
    private static int psqlVersion;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        psql = Programs.require("psql").toString();
        String version =
                GuardedServers.run(new ProcessBuilder(psql, "--version")).ok();
        psqlVersion = Integer.parseInt(version.replaceFirst("\\D*(\\d+).*", "$1"));
        servers = new GuardedServers(folder);
        servers.write("passwords/.pgpass", """
                # 127.0.0.1:*:*:ann:commented out
                127.0.0.1
                127.0.0.1:$DEAD:*:ann:wrong
                127.0.0.1:$PRIMARY:shop:ann:hunter2\\:x
                127.0.0.2:*:*:*:hunter2\\:x:ignored\r
                $SOCKET:$STANDBY:*:ann:hunter2\\:x
                localhost:*:*:ann:wrong
                """);
        servers.write("services/.pg_service.conf", """
                # The shop
                [live]
                  host=127.0.0.1
                port=$PRIMARY\r
                port=$DEAD

                user=ann
                password=hunter2:x
                connect_timeout=20
                sslmode=require
                [nested]
                service=live
                [misspelt]
                host=127.0.0.1
                ssl_mode=require
                [spaced]
                password = hunter2
                """);
        servers.write(
                "system/pg_service.conf", "[live]\nport=$DEAD\n[reports]\nhost=$SOCKET\nport=$STANDBY\nuser=ann\n");
        servers.copy("other.crt", "distrusting/.postgresql/root.crt");
        servers.copy("ca.crt", "certified/.postgresql/root.crt");
        servers.copy("rsa.crt", "certified/.postgresql/postgresql.crt");
        servers.copy("rsa.key", "certified/.postgresql/postgresql.key");
        servers.copy("ca.crt", "revoking/.postgresql/root.crt");
        servers.write("revoking/.postgresql/root.crl", "");
    }

    @AfterAll
    static void stop() throws Exception {
        if (servers != null) {
            servers.close();
        }
    }

    @ParameterizedTest(name = "{0} {1}")
    @CsvFileSource(resources = "like-psql.csv", delimiter = '|', quoteCharacter = '"')
    void bothReachTheSameSessionOrBothRefuse(String url, String variables, String expected, Integer since)
            throws Exception {
        boolean refused = expected.startsWith("refused: ");
        if (since == null || psqlVersion >= since) {
            Run theirs = psql(url, variables, SESSION);
            assertThat(theirs.status() == 0 ? theirs.out() : "refused")
                    .as("psql: " + theirs.err())
                    .isEqualTo(refused ? "refused" : expected);
        }
        if (refused) {
            assertRefused(url, variables, expected.substring("refused: ".length()));
        } else {
            assertThat(firnid(url, variables, SESSION)).isEqualTo(expected);
        }
    }

    @ParameterizedTest(name = "{0} {1}")
    @CsvSource(delimiter = '|', textBlock = """
            | PGTZ=Asia/Tokyo | TimeZone | Asia/Tokyo
            | PGOPTIONS=-ctimezone=Asia/Seoul | TimeZone | Asia/Seoul
            | PGDATESTYLE=ISO,DMY | DateStyle | ISO, DMY
            | PGGEQO=off | geqo | off
            options=--work-mem=7MB | | work_mem | 7MB
            application_name=one | PGAPPNAME=two | application_name | one
            """)
    void bothSetUpTheSessionAlike(String url, String variables, String name, String expected) throws Exception {
        assertThat(psql(url, variables, "SHOW " + name).ok()).isEqualTo(expected);
        assertThat(firnid(url, variables, "SHOW " + name)).isEqualTo(expected);
    }

    @ParameterizedTest(name = "{0} {1}")
    @CsvSource(delimiter = '|', textBlock = """
            | PGSSLROOTCERT=$D/ca.crt PGSSLCRL=$D/list | PGSSLCRL
            sslrootcert=$D/ca.crt sslcrldir=$SOCKET | | sslcrldir in --url
            | HOME=$D/revoking | root.crl
            sslmode=require | PGSSLROOTCERT=$D/absent | PGSSLROOTCERT
            | PGHOST=$SOCKET PGREQUIREPEER=postgres | PGREQUIREPEER
            | PGHOST=@abstract | PGHOST
            | PGSSLCERTMODE=require | PGSSLCERTMODE
            | PGSSLMINPROTOCOLVERSION=TLSv1.3 | PGSSLMINPROTOCOLVERSION
            | PGSSLMAXPROTOCOLVERSION=TLSv1.2 | PGSSLMAXPROTOCOLVERSION
            | PGMINPROTOCOLVERSION=3.2 | PGMINPROTOCOLVERSION
            | PGSSLSNI=0 | PGSSLSNI
            | PGSSLCOMPRESSION=1 | PGSSLCOMPRESSION
            | PGGSSDELEGATION=1 | PGGSSDELEGATION
            | PGCLIENTENCODING=LATIN1 | PGCLIENTENCODING
            | PGOPTIONS=-cclient_encoding=LATIN1 | client_encoding in PGOPTIONS
            | PGDATESTYLE=German | PGDATESTYLE
            tcp_user_timeout=1000 | | tcp_user_timeout
            replication=database | | replication
            oauth_client_secret=hunter2 | | oauth_client_secret
            scram_client_key=hunter2 | | scram_client_key
            sslkeylogfile=$D/keys | | sslkeylogfile
            user=rsa sslcert=$D/rsa.crt sslkey=$D/old.key | | openssl pkcs8
            jdbc:postgresql:shop?ssl=true&sslmode=disable | | ssl in --url
            jdbc:postgresql:shop?socketFactory=Mine | PGHOST=$SOCKET | socketFactory
            jdbc:postgresql:shop?sslfactory=Mine | PGSSLROOTCERT=$D/ca.crt | PGSSLROOTCERT
            """)
    void whatCannotBeHonouredIsRefusedByName(String url, String variables, String named) {
        assertRefused(url, variables, named);
    }

    @ParameterizedTest(name = "{0} {1}")
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:postgresql:shop?prepareThreshold=0&currentSchema=a&ApplicationName=b | | open shop primary tls
            jdbc:postgresql://localhost/shop?ssl=true | PGSSLROOTCERT=$D/ca.crt | open shop primary tls
            jdbc:postgresql:shop?sslfactory=org.postgresql.ssl.NonValidatingFactory | | open shop primary tls
            jdbc:postgresql://127.0.0.1:$STANDBY,127.0.0.1/shop?targetServerType=primary | | open shop primary tls
            jdbc:postgresql://127.0.0.1,127.0.0.1:$STANDBY/shop?targetServerType=preferSecondary | | open shop standby tls
            | PGHOST=127.0.0.1:$STANDBY | open shop standby tls
            """)
    void theDriversOwnSpellingsWorkToo(String url, String variables, String expected) throws Exception {
        assertThat(firnid(url, variables, SESSION)).isEqualTo(expected);
    }

    @Test
    void balancingReachesEveryHost() throws Exception {
        Set<String> seen = new HashSet<>();
        for (int i = 0; i < 60 && seen.size() < 2; i++) {
            seen.add(firnid(
                    null, "PGHOST=127.0.0.1,127.0.0.1 PGPORT=$PRIMARY,$STANDBY PGLOADBALANCEHOSTS=random", SESSION));
        }
        assertThat(seen).containsExactlyInAnyOrder("open shop primary tls", "open shop standby tls");
    }

    @Test
    void aCommandRunsOverASocketThatAServiceNames() {
        Map<String, String> variables = variables("PGSERVICE=live HOME=$D/services");
        String url = servers.fill("host=$SOCKET");
        assertThat(Run.with(variables, "", "inspect", "--json", "--url", url).ok())
                .isNotBlank();
    }

    private static void assertRefused(String url, String variables, String named) {
        assertThatThrownBy(() -> firnid(url, variables, SESSION))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(servers.fill(named))
                .hasMessageNotContainingAny("hunter2", "Exception");
    }

    /** Every case has a host and a port, so that neither program can fall back on a default. */
    private static Map<String, String> variables(String assignments) {
        Map<String, String> variables = new HashMap<>();
        String all =
                "HOME=$D/empty PGSYSCONFDIR=$D/system PGHOST=127.0.0.1 PGPORT=$PRIMARY PGDATABASE=shop PGUSER=open "
                        + (assignments == null ? "" : assignments);
        for (String assignment : all.split(" +", 0)) {
            String[] sides = assignment.split("=", 2);
            variables.put(sides[0], servers.fill(sides[1]));
        }
        return variables;
    }

    private static Run psql(String url, String variables, String query) throws Exception {
        ProcessBuilder program = new ProcessBuilder(psql, "-XwAtc", query);
        if (url != null) {
            program.command().add(servers.fill(url));
        }
        program.environment().keySet().retainAll(Set.of("PATH"));
        program.environment().putAll(variables(variables));
        return GuardedServers.run(program);
    }

    private static String firnid(String url, String variables, String query) throws SQLException {
        DatabaseOptions options = new DatabaseOptions();
        options.url = url == null ? null : servers.fill(url);
        PrintWriter unused = new PrintWriter(Writer.nullWriter());
        Terminal terminal = new Terminal(InputStream.nullInputStream(), unused, unused, variables(variables), false);
        try (Connection connection = options.connect(terminal);
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            assertThat(result.next()).isTrue();
            return result.getString(1);
        }
    }
}
