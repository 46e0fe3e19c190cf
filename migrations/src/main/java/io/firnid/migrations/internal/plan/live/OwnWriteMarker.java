package io.firnid.migrations.internal.plan.live;

/**
 * The mark by which triggers know the migration's own updates from the application's. It is a setting that lasts for a
 * transaction at most. It names the depth of triggers at which it was set, so that what the user's triggers write in
 * turn counts as the application's.
 */
public enum OwnWriteMarker {
    /** The user's triggers do not hear of the update. */
    QUIET("quiet"),
    /** They do. */
    ALOUD("aloud");

    public static final String SETTING = "'firnid.own_write'";

    /** SQL for the mark, which is empty for the application's writes. */
    public static final String CURRENT = "coalesce(current_setting(" + SETTING + ", true), '')";

    private final String value;

    OwnWriteMarker(String name) {
        value = "'" + name + " ' || pg_catalog.pg_trigger_depth()::text";
    }

    /** SQL that sets this mark. */
    public String mark() {
        return set(value);
    }

    /** SQL that is true in a trigger's condition under this mark. */
    public String marked() {
        return CURRENT + " = (" + value + ")";
    }

    public static String set(String value) {
        return "pg_catalog.set_config(" + SETTING + ", " + value + ", true)";
    }
}
