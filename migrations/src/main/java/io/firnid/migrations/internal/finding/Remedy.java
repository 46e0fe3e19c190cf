package io.firnid.migrations.internal.finding;

/** What a user does about a finding. Reports and the manual show all the findings of one remedy under one heading. */
public enum Remedy {
    CORRECT_OPTION("An option is wrong"),
    REPLACE_TIMES("Some times cannot be used"),
    SETTLE_ORPHANS("References reach no row"),
    DECLARE_REFERENCE("Columns hold keys without a foreign key"),
    MEND_SQL("Your SQL would break or go wrong"),
    TEST_ON_COPY("Some SQL could not be judged"),
    CHANGE_SCHEMA("The schema must change first"),
    PREPARE("The tables must be prepared"),
    RESTORE_AFTERWARDS("Something must be restored afterwards"),
    UPDATE_SUBSCRIBERS("Subscribers would fall out of step"),
    MOVE_OFF_COLUMN("An object uses a column that will go"),
    ADJUST_SESSION("The role, the session or the server is not ready"),
    SETTLE_EARLIER_RUN("An earlier run is in the way"),
    CORRECT_ROWS("The rows are not as they should be"),
    KEEP_NEW_KEYS("The old keys cannot come back"),
    TAKE_NOTE("Your application may notice something");

    private final String heading;

    Remedy(String heading) {
        this.heading = heading;
    }

    public String heading() {
        return heading;
    }
}
