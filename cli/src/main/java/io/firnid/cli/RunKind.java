package io.firnid.cli;

/** The kind of run that a report is about. */
enum RunKind {
    IN_PLACE("in place", false),
    PREPARE("prepare", true),
    CUTOVER("cutover", false),
    ONLINE("online", true),
    REVERT("revert", false);

    final String label;

    /** Whether it commits as it goes, beside the running application. */
    final boolean commitsAsItGoes;

    RunKind(String label, boolean commitsAsItGoes) {
        this.label = label;
        this.commitsAsItGoes = commitsAsItGoes;
    }
}
