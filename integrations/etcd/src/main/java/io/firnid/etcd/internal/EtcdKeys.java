package io.firnid.etcd.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.etcd.jetcd.ByteSequence;

/** Where a namespace's keys are. A slot is {@code <datacenter>-<machine>}; the empty slot gives the prefix of all. */
record EtcdKeys(String namespace) {
    static final String EVERY_SLOT = "";

    static String slot(int datacenter, int machine) {
        return datacenter + "-" + machine;
    }

    /** The namespace's record. */
    ByteSequence record() {
        return key("namespace");
    }

    /** Written when the namespace is first read and whenever a lease record is created, so its version counts them. */
    ByteSequence history() {
        return key("history");
    }

    /** A lease's record, which never expires. */
    ByteSequence lease(String slot) {
        return key("leases/" + slot);
    }

    /** Exists while the lease is live, and holds the seconds that were granted. */
    ByteSequence live(String slot) {
        return key("live/" + slot);
    }

    private ByteSequence key(String name) {
        return ByteSequence.from("/firnid/" + namespace + "/" + name, UTF_8);
    }
}
