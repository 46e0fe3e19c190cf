package io.firnid.cli;

/** The descriptions of options that several classes declare. The manual shows each once. */
final class SharedHelp {
    static final String TABLES = "A table to work on. Repeatable.";
    static final String ONE_TABLE = "The one table to work on.";
    static final String WIDENED = "The tables were only widened.";
    static final String REFERENCED_BY =
            "A column or array that holds the table's keys without a foreign key. Repeatable.";
    static final String POLYMORPHIC_REFERENCE =
            "A column that holds the table's keys only where the type column has this value. Repeatable.";
    static final String NOT_REFERENCED_BY =
            "A column, or its rows of one type, that only looks like a reference. Repeatable.";
    static final String KEEP_ORPHANS = "Leave references to missing rows as they are. By default they are refused.";
    static final String NULL_ORPHANS = "Set references to missing rows to NULL.";
    static final String DROP_PUBLIC_IDS = "Also drop the added public IDs. URLs that hold them stop working.";
    static final String IN_PLACE = "Rewrite the tables under one lock, however large they are.";
    static final String ROWS_PER_SECOND =
            "The most rows to copy each second, or none. A continued run keeps its limit.";
    static final String LOCK_TIMEOUT =
            "How long to wait for each lock: 30s by default, but 100ms per attempt for prepare, rollback and --online.";
    static final String PATIENCE =
            "How long to keep trying for a lock, or wait for a replica or another runner: 10m by default, 30s for a cutover.";
    static final String SUBSCRIBERS_READY = "Confirm that every logical subscriber has run its SQL.";
    static final String VERBOSE = "Show long lists in full.";
    static final String NARROW_TABLES =
            "With --widen-only, take every table whose key or references are narrower than bigint.";

    private SharedHelp() {}
}
