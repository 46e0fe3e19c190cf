package io.firnid.contract;

import io.firnid.contract.servers.Server;
import io.firnid.contract.servers.Servers;
import io.firnid.jdbc.PostgresLeases;
import io.firnid.testkit.PrivateServer;
import io.firnid.testkit.TestDatabase;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;

/** Every transaction runs on another connection, whose session state has been wiped. */
class PgBouncerContractTest implements PostgresContract {
    @AutoClose
    private static PrivateServer server;

    @AutoClose
    private static Server bouncer;

    private static TestDatabase database;

    @BeforeAll
    static void start() {
        server = PrivateServer.start();
        database = server.createDatabase();
        Trial.warmUp(PostgresLeases.in(database.dataSource()));
        bouncer = Servers.pgBouncer(server.port());
    }

    @Override
    public TestDatabase database() {
        return database;
    }

    @Override
    public int port() {
        return bouncer.port();
    }
}
