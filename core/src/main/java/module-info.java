/** The layout, the generator, the lease protocol, public IDs and the text forms. */
@SuppressWarnings("module") // Some modules named after "to" are absent when this one is compiled.
module io.firnid {
    requires transitive java.sql;
    requires static com.fasterxml.jackson.annotation;
    requires static com.fasterxml.uuid;
    requires static com.github.f4b6a3.ulid;
    requires static org.jspecify;

    exports io.firnid;
    exports io.firnid.lease;
    exports io.firnid.text;
    exports io.firnid.uuid;
    exports io.firnid.internal to
            io.firnid.etcd,
            io.firnid.hibernate,
            io.firnid.jdbc,
            io.firnid.liquibase,
            io.firnid.migrations,
            io.firnid.spring,
            io.firnid.zookeeper;
    exports io.firnid.internal.lease to
            io.firnid.etcd,
            io.firnid.jdbc,
            io.firnid.zookeeper;
    exports io.firnid.internal.text to
            io.firnid.hibernate,
            io.firnid.jdbc,
            io.firnid.spring;

    uses io.firnid.lease.LeaseStoreProvider;
}
