package io.firnid.contract;

import io.firnid.jdbc.PostgresLeases;
import io.firnid.testkit.PrivateServer;
import io.firnid.testkit.TestDatabase;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;

/** On a server of its own, since the tests side by side need more connections than a shared one may have left. */
class PostgresContractTest implements PostgresContract {
    @AutoClose
    private static PrivateServer server;

    private static TestDatabase database;

    @BeforeAll
    static void start() {
        server = PrivateServer.start();
        database = server.createDatabase();
        Trial.warmUp(PostgresLeases.in(database.dataSource()));
    }

    @Override
    public TestDatabase database() {
        return database;
    }

    @Override
    public int port() {
        return server.port();
    }
}
