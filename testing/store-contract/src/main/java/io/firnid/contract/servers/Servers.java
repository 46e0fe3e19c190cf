package io.firnid.contract.servers;

import io.firnid.testkit.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.testcontainers.DockerClientFactory;

/** Starts real servers. A missing program skips the test, but fails it where the environment has {@code CI=true}. */
public final class Servers {
    private Servers() {}

    /** ZooKeeper, from the class path, where curator-test puts it. With an identity it speaks only TLS and trusts only that. */
    public static Server zooKeeper(@Nullable Identity tls) {
        return ServerProcess.start((folder, port) -> {
            String listener = tls == null
                    ? "clientPortAddress=127.0.0.1\nclientPort=" + port
                    : """
                    secureClientPortAddress=127.0.0.1
                    secureClientPort=%d
                    serverCnxnFactory=org.apache.zookeeper.server.NettyServerCnxnFactory
                    ssl.keyStore.location=%s
                    ssl.keyStore.password=%s
                    ssl.trustStore.location=%s""".formatted(port, tls.keyStore(), Identity.PASSWORD, tls.certificate());
            Path config = Files.writeString(folder.resolve("zoo.cfg"), """
                    dataDir=%s
                    tickTime=2000
                    maxClientCnxns=0
                    preAllocSize=1024
                    admin.enableServer=false
                    %s
                    """.formatted(folder.resolve("data"), listener));
            List<String> command = Programs.java("org.apache.zookeeper.server.ZooKeeperServerMain");
            command.add(config.toString());
            return command;
        });
    }

    /** etcd, from the PATH or else in a container. With an identity it speaks only TLS and trusts only that. */
    public static Server etcd(@Nullable Identity tls) {
        Optional<String> program = Programs.find("etcd");
        if (program.isPresent()) {
            return ServerProcess.start((folder, port) ->
                    etcdCommand(program.get(), folder.resolve("data").toString(), "127.0.0.1:" + port, tls));
        }
        if (DockerClientFactory.instance().isDockerAvailable()) {
            return new EtcdContainer(etcdCommand("etcd", "/data", "0.0.0.0:" + EtcdContainer.PORT, tls), tls);
        }
        throw Programs.missing("etcd", System.getenv());
    }

    /** The short election timeout lowers the shortest lease that etcd grants to one second. */
    private static List<String> etcdCommand(String program, String data, String address, @Nullable Identity tls) {
        String clients = (tls == null ? "http://" : "https://") + address;
        String peers = "http://127.0.0.1:" + ServerProcess.freePort();
        List<String> command = new ArrayList<>(List.of(
                program,
                "--data-dir=" + data,
                "--listen-client-urls=" + clients,
                "--advertise-client-urls=" + clients,
                "--listen-peer-urls=" + peers,
                "--initial-advertise-peer-urls=" + peers,
                "--initial-cluster=default=" + peers,
                "--heartbeat-interval=100",
                "--election-timeout=600",
                "--bcrypt-cost=4"));
        if (tls != null) {
            command.addAll(List.of(
                    "--cert-file=" + tls.certificate(),
                    "--key-file=" + tls.key(),
                    "--trusted-ca-file=" + tls.certificate(),
                    "--client-cert-auth"));
        }
        return command;
    }

    /**
     * PgBouncer in transaction mode, before a PostgreSQL that trusts the user {@code postgres}. It hands out its
     * connections in turn and wipes each one's state after every transaction.
     */
    public static Server pgBouncer(int postgresPort) {
        String program = Programs.require("pgbouncer").toString();
        return ServerProcess.start((folder, port) -> {
            Path config = Files.writeString(folder.resolve("pgbouncer.ini"), """
                    [databases]
                    * = host=127.0.0.1 port=%d user=postgres
                    [pgbouncer]
                    listen_addr = 127.0.0.1
                    listen_port = %d
                    unix_socket_dir =
                    auth_type = any
                    pool_mode = transaction
                    max_client_conn = 300
                    default_pool_size = 8
                    min_pool_size = 3
                    server_round_robin = 1
                    server_reset_query_always = 1
                    server_login_retry = 1
                    ignore_startup_parameters = extra_float_digits
                    """.formatted(postgresPort, port));
            // PgBouncer does not run as root.
            return System.getProperty("user.name").equals("root")
                    ? List.of(program, "--user=nobody", config.toString())
                    : List.of(program, config.toString());
        });
    }
}
