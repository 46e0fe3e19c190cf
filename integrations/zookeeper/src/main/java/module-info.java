/**
 * Machine IDs leased from ZooKeeper. ZooKeeper's two jars share packages, so they cannot both be modules. This module
 * therefore requires neither them nor Curator, and finds them on the class path or on the module path.
 */
module io.firnid.zookeeper {
    requires transitive io.firnid;
    requires static org.jspecify;

    exports io.firnid.zookeeper;

    provides io.firnid.lease.LeaseStoreProvider with
            io.firnid.zookeeper.internal.ZooKeeperProvider;
}
