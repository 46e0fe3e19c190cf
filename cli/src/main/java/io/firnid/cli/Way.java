package io.firnid.cli;

/** The kind of run that a report is about. */
enum Way {
    IN_PLACE("in place", false),
    PREPARE("prepare", true),
    CUTOVER("cutover", false),
    ONLINE("online", true),
    REVERT("revert", false);

    final String label;

    /** Whether it commits as it goes, beside the running application. */
    final boolean gradual;

    Way(String label, boolean gradual) {
        this.label = label;
        this.gradual = gradual;
    }
}
