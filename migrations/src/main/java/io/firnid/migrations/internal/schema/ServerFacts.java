package io.firnid.migrations.internal.schema;

import java.util.List;

/**
 * The server, the session and the role.
 *
 * @param searchPath the schemas of the user's search path
 * @param locksPerProcess {@code max_locks_per_transaction}
 * @param processes for how many the server sets that room aside, in one table that they all share
 * @param slots the logical replication slots of this database whose plug-in takes no publication
 * @param publishingSlots the other logical slots
 *
 */
public record ServerFacts(
        int major,
        List<String> searchPath,
        boolean superuser,
        boolean mayCreateTemporary,
        boolean mayCreateSchemas,
        boolean mayInstall,
        long locksPerProcess,
        long processes,
        List<String> slots,
        List<String> publishingSlots) {}
