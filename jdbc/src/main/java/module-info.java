/** Machine IDs leased from PostgreSQL, the {@code firnid} schema, the insert helper and short keys. */
@SuppressWarnings("module") // Some modules named after "to" are absent when this one is compiled.
module io.firnid.jdbc {
    requires transitive io.firnid;
    requires static com.zaxxer.hikari;
    requires static org.jspecify;
    requires static org.postgresql.jdbc;

    exports io.firnid.jdbc;
    exports io.firnid.jdbc.internal to
            io.firnid.hibernate,
            io.firnid.migrations,
            io.firnid.spring;

    provides io.firnid.lease.LeaseStoreProvider with
            io.firnid.jdbc.internal.PostgresProvider;
}
