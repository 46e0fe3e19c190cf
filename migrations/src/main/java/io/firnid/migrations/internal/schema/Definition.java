package io.firnid.migrations.internal.schema;

import java.util.List;

/**
 * An object that the server spells out for us, with the statements that rebuild it as it is.
 *
 * @param host the table or view that it is, or hangs on; 0 for a function
 * @param text the SQL in it that a user wrote
 * @param obstacles why the current role cannot rebuild it, each a message and a remedy on two lines
 * @param refreshed whether it is a materialised view that holds rows
 */
public record Definition(
        ObjectKind kind,
        long oid,
        long host,
        String label,
        String text,
        List<String> takeDown,
        List<String> putBack,
        List<String> obstacles,
        List<String> securityLabels,
        boolean refreshed) {
    /** Each has an SQL resource that spells its statements. */
    public enum ObjectKind {
        TABLE("pg_class"),
        VIEW("pg_class"),
        FUNCTION("pg_proc"),
        RULE("pg_rewrite"),
        POLICY("pg_policy"),
        STATISTICS("pg_statistic_ext"),
        PUBLICATION("pg_publication_rel");

        private final String catalog;

        ObjectKind(String catalog) {
            this.catalog = catalog;
        }

        /** The system table that lists objects of this kind. */
        public String catalog() {
            return catalog;
        }

        /** Whether other objects can be built on it. */
        public boolean carriesOthers() {
            return this == VIEW || this == FUNCTION;
        }
    }
}
