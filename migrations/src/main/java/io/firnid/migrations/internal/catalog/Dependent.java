package io.firnid.migrations.internal.catalog;

import java.util.List;
import java.util.Locale;

/**
 * An object that stands in the way of a change of type, and the statements that rebuild it as it is.
 *
 * @param definition the SQL in it that a user wrote
 * @param finish what must wait until the others of its kind are back
 */
public record Dependent(
        Kind kind,
        long oid,
        String label,
        String definition,
        List<String> takeDown,
        List<String> putBack,
        List<String> finish) {

    /** Each has an SQL resource that spells its statements. */
    public enum Kind {
        INDEX("pg_class"),
        FOREIGN_KEY("pg_constraint"),
        CHECK("pg_constraint"),
        VIEW("pg_class"),
        FUNCTION("pg_proc"),
        RULE("pg_rewrite"),
        TRIGGER("pg_trigger"),
        POLICY("pg_policy"),
        STATISTICS("pg_statistic_ext");

        private final String catalog;

        Kind(String catalog) {
            this.catalog = catalog;
        }

        /** The system table that lists objects of this kind. */
        public String catalog() {
            return catalog;
        }

        String resource() {
            return "define-" + (this == FOREIGN_KEY || this == CHECK ? "constraint" : name().toLowerCase(Locale.ROOT))
                    + ".sql";
        }

        /** Whether other objects can be built on it. */
        public boolean carriesOthers() {
            return this == VIEW || this == FUNCTION;
        }
    }
}
