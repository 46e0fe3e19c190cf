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
import java.util.Set;

/**
 * Every kind of finding, with its highest severity and the ways that it concerns; none named means all. Users accept
 * findings by these names, so they never change. The manual's table is checked against this list.
 */
public enum Code {
    UNKNOWN_NAME(ERROR),
    INVALID_OPTION(ERROR),
    UNSUPPORTED_KEY(ERROR),
    UNSUPPORTED_TABLE(ERROR),
    UNSUPPORTED_REFERENCE(ERROR),
    PARTITION_KEY(ERROR),
    GENERATED_COLUMN(ERROR),
    NAME_TAKEN(ERROR),
    TIME_SOURCE(ERROR),
    UNUSABLE_TIMES(ERROR),
    LAYOUT(ERROR),
    ORPHANS(ERROR),
    REPEATED_VALUES(ERROR),
    PRIVILEGE(ERROR),
    CANNOT_REBUILD(ERROR),
    DIFFERENT_REQUEST(ERROR),
    RECORD_LOST(ERROR),
    LATER_FORMAT(ERROR),
    RUN_UNDER_WAY(ERROR),
    SCHEMA_CHANGED(ERROR),
    CONNECTION(ERROR),
    VERIFICATION(ERROR),
    TOO_MANY_ROWS(ERROR, IN_PLACE),
    NOT_PREPARED(ERROR, PREPARED),
    USES_NEW_COLUMN(ERROR, ONLINE),
    USES_OLD_COLUMN(ERROR, ONLINE),
    NOT_ONLINE(ERROR, ONLINE),
    CANNOT_REVERT(ERROR, IN_PLACE, PREPARED),

    BROKEN_FUNCTION(BLOCKER),
    KEY_LITERAL(BLOCKER),
    NARROW_DOMAIN(BLOCKER),
    REPLICATED_KEYS(BLOCKER),
    SUBSCRIBERS_NOT_READY(BLOCKER, IN_PLACE, PREPARED),
    LONG_LOCK(BLOCKER, ONLINE),

    LIKELY_REFERENCE(BLOCKER),
    LIKELY_POLYMORPHIC(BLOCKER),
    TWIN_KEYS(BLOCKER),
    NARROW_TYPE(BLOCKER),
    FOREIGN_KEY_ORDER(BLOCKER),
    REFERENCE_DEFAULT(BLOCKER, IN_PLACE, PREPARED),
    NOT_CARRIED(BLOCKER),
    OLD_KEY_SOURCE(BLOCKER),
    OLD_KEY_IN_USE(BLOCKER, ONLINE),
    OLD_SNAPSHOT(BLOCKER),
    NOT_CHECKED(BLOCKER),
    LOCK_TABLE(BLOCKER),

    KEY_ORDER(WARNING),
    MATERIALIZED_VIEW(WARNING),

    NO_OWN_KEY(WARNING),
    RUNNING_RELEASE(WARNING, PREPARED, ONLINE),

    NULL_PUBLIC_ID(NOTE),
    PARTITIONED_UNIQUE(NOTE, IN_PLACE, PREPARED),
    LATE_VALIDATION(NOTE, PREPARED, ONLINE);

    private final Finding.Severity severity;

    @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable
    private final Set<Way> ways;

    Code(Finding.Severity severity, Way... ways) {
        this.severity = severity;
        this.ways = Set.of(ways.length == 0 ? Way.values() : ways);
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
