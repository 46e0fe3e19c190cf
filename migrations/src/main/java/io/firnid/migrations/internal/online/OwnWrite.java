package io.firnid.migrations.internal.online;

/**
 * The mark by which triggers know the migration's own updates from the application's. It is a setting that lasts for a
 * transaction at most. Under either mark, the triggers that keep references in step stand aside.
 */
enum OwnWrite {
    /** The user's triggers do not hear of the update. */
    QUIET("quiet"),
    /** They do. */
    ALOUD("aloud");

    static final String SETTING = "'firnid.own_write'";

    /** SQL for the mark, which is empty for the application's writes. */
    static final String CURRENT = "coalesce(current_setting(" + SETTING + ", true), '')";

    private final String literal;

    OwnWrite(String value) {
        literal = "'" + value + "'";
    }

    /** SQL that sets this mark. */
    String mark() {
        return set(literal);
    }

    /** SQL that is true under this mark. */
    String marked() {
        return CURRENT + " = " + literal;
    }

    static String set(String value) {
        return "pg_catalog.set_config(" + SETTING + ", " + value + ", true)";
    }
}
