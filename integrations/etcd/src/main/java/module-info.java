/**
 * Machine IDs leased from etcd. Two jars that jetcd brings share a package, so they cannot all be modules. This module
 * therefore requires none of them, and finds them on the class path or on the module path.
 */
module io.firnid.etcd {
    requires transitive io.firnid;
    requires static org.jspecify;

    exports io.firnid.etcd;

    provides io.firnid.lease.LeaseStoreProvider with
            io.firnid.etcd.internal.EtcdProvider;
}
