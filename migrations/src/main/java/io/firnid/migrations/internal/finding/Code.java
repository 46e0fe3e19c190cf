package io.firnid.migrations.internal.finding;

import static io.firnid.migrations.internal.finding.Way.IN_PLACE;
import static io.firnid.migrations.internal.finding.Way.ONLINE;
import static io.firnid.migrations.internal.finding.Way.PREPARED;
import static io.firnid.migrations.report.Finding.Severity.BLOCKER;
import static io.firnid.migrations.report.Finding.Severity.ERROR;
import static io.firnid.migrations.report.Finding.Severity.NOTE;
import static io.firnid.migrations.report.Finding.Severity.WARNING;

import io.firnid.migrations.report.Finding;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Every cause of a finding, with its remedy, its highest severity and the ways that it concerns; none named means all.
 * Users accept findings by these names, so they never change. Codes of one remedy stay apart so that accepting one risk
 * never accepts another.
 */
public enum Code {
    UNKNOWN_NAME(Remedy.CORRECT_OPTION, ERROR),
    INVALID_OPTION(Remedy.CORRECT_OPTION, ERROR),
    NAME_TAKEN(Remedy.CORRECT_OPTION, ERROR),
    TIME_SOURCE(Remedy.CORRECT_OPTION, ERROR),
    LAYOUT(Remedy.CORRECT_OPTION, ERROR),

    UNUSABLE_TIMES(Remedy.REPLACE_TIMES, ERROR),

    ORPHANS(Remedy.SETTLE_ORPHANS, ERROR),

    LIKELY_REFERENCE(Remedy.DECLARE_REFERENCE, BLOCKER),
    LIKELY_POLYMORPHIC(Remedy.DECLARE_REFERENCE, BLOCKER),

    BROKEN_FUNCTION(Remedy.MEND_SQL, BLOCKER),
    NARROW_TYPE(Remedy.MEND_SQL, BLOCKER),
    KEY_LITERAL(Remedy.MEND_SQL, BLOCKER),
    CANNOT_REBUILD(Remedy.MEND_SQL, ERROR),

    NOT_CHECKED(Remedy.TEST_ON_COPY, BLOCKER),

    UNSUPPORTED_KEY(Remedy.CHANGE_SCHEMA, ERROR),
    UNSUPPORTED_TABLE(Remedy.CHANGE_SCHEMA, ERROR),
    UNSUPPORTED_REFERENCE(Remedy.CHANGE_SCHEMA, ERROR),
    REPEATED_VALUES(Remedy.CHANGE_SCHEMA, ERROR),
    NARROW_DOMAIN(Remedy.CHANGE_SCHEMA, BLOCKER),
    LONG_LOCK(Remedy.CHANGE_SCHEMA, BLOCKER, ONLINE),
    OLD_KEY_SOURCE(Remedy.CHANGE_SCHEMA, BLOCKER),

    TOO_MANY_ROWS(Remedy.PREPARE, ERROR, IN_PLACE),
    NOT_PREPARED(Remedy.PREPARE, ERROR, PREPARED),
    PARTITION_KEY(Remedy.PREPARE, ERROR),
    GENERATED_COLUMN(Remedy.PREPARE, ERROR),
    NOT_ONLINE(Remedy.PREPARE, ERROR, ONLINE),

    FOREIGN_KEY_ORDER(Remedy.RESTORE_AFTERWARDS, BLOCKER),
    REFERENCE_DEFAULT(Remedy.RESTORE_AFTERWARDS, BLOCKER, IN_PLACE, PREPARED),
    NOT_CARRIED(Remedy.RESTORE_AFTERWARDS, BLOCKER),

    REPLICATED_KEYS(Remedy.UPDATE_SUBSCRIBERS, BLOCKER),
    SUBSCRIBERS_NOT_READY(Remedy.UPDATE_SUBSCRIBERS, BLOCKER, IN_PLACE, PREPARED),

    USES_OLD_COLUMN(Remedy.MOVE_OFF_COLUMN, ERROR, ONLINE),
    USES_NEW_COLUMN(Remedy.MOVE_OFF_COLUMN, ERROR, ONLINE),
    OLD_KEY_IN_USE(Remedy.MOVE_OFF_COLUMN, BLOCKER, ONLINE),

    PRIVILEGE(Remedy.ADJUST_SESSION, ERROR),
    CONNECTION(Remedy.ADJUST_SESSION, ERROR),
    LOCK_TABLE(Remedy.ADJUST_SESSION, BLOCKER),
    OLD_SNAPSHOT(Remedy.ADJUST_SESSION, BLOCKER),

    RUN_UNDER_WAY(Remedy.SETTLE_EARLIER_RUN, ERROR),
    DIFFERENT_REQUEST(Remedy.SETTLE_EARLIER_RUN, ERROR),
    SCHEMA_CHANGED(Remedy.SETTLE_EARLIER_RUN, ERROR),
    RECORD_LOST(Remedy.SETTLE_EARLIER_RUN, ERROR),
    LATER_FORMAT(Remedy.SETTLE_EARLIER_RUN, ERROR),

    VERIFICATION(Remedy.CORRECT_ROWS, ERROR),
    TWIN_KEYS(Remedy.CORRECT_ROWS, BLOCKER),

    CANNOT_REVERT(Remedy.KEEP_NEW_KEYS, ERROR, IN_PLACE, PREPARED),

    KEY_ORDER(Remedy.TAKE_NOTE, WARNING),
    MATERIALIZED_VIEW(Remedy.TAKE_NOTE, WARNING),
    NO_OWN_KEY(Remedy.TAKE_NOTE, WARNING),
    RUNNING_RELEASE(Remedy.TAKE_NOTE, WARNING, PREPARED, ONLINE),
    NULL_PUBLIC_ID(Remedy.TAKE_NOTE, NOTE),
    PARTITIONED_UNIQUE(Remedy.TAKE_NOTE, NOTE, IN_PLACE, PREPARED),
    LATE_VALIDATION(Remedy.TAKE_NOTE, NOTE, PREPARED, ONLINE);

    private final Remedy remedy;
    private final Finding.Severity severity;

    @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable
    private final Set<Way> ways;

    Code(Remedy remedy, Finding.Severity severity, Way... ways) {
        this.remedy = remedy;
        this.severity = severity;
        this.ways = Set.of(ways.length == 0 ? Way.values() : ways);
    }

    /** The code that {@link #toString} spells so. */
    public static Optional<Code> named(String name) {
        return Stream.of(values()).filter(code -> code.toString().equals(name)).findFirst();
    }

    public Remedy remedy() {
        return remedy;
    }

    public Finding.Severity severity() {
        return severity;
    }

    public boolean concerns(Way way) {
        return ways.contains(way);
    }

    /** A finding of this kind, at its highest severity. */
    public RuleFinding of(Object subject, String message, String remedy) {
        return new RuleFinding(this, severity, subject.toString(), message, remedy, false);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
