package io.firnid.faults.processes;

import io.firnid.contract.Trial;
import io.firnid.contract.servers.Server;
import io.firnid.contract.servers.Servers;
import io.firnid.testkit.PrivateServer;
import java.util.Map;
import java.util.function.IntFunction;

/** The real stores that a fleet can lease from. */
enum Store {
    POSTGRES,
    PGBOUNCER,
    ZOOKEEPER,
    ETCD;

    /** A started store, and the settings of a process that reaches it through some port. */
    record Running(int port, Runnable stop, Runnable resume, IntFunction<Map<String, String>> settings) {}

    Running start(Trial trial) {
        return switch (this) {
            case POSTGRES, PGBOUNCER -> {
                PrivateServer server = trial.keep(PrivateServer.start());
                int port = this == POSTGRES
                        ? server.port()
                        : trial.keep(Servers.pgBouncer(server.port())).port();
                yield new Running(port, server::stop, server::resume, through -> Map.of("url", url(through)));
            }
            case ZOOKEEPER -> running(trial.keep(Servers.zooKeeper(null)), "firnid.zookeeper.servers");
            case ETCD -> running(trial.keep(Servers.etcd(null)), "firnid.etcd.endpoints");
        };
    }

    static String url(int port) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=postgres";
    }

    private static Running running(Server server, String setting) {
        return new Running(server.port(), server::stop, server::resume, port -> Map.of(setting, "127.0.0.1:" + port));
    }
}
