package io.firnid.migrations;

import io.firnid.migrations.report.Plan;
import io.firnid.migrations.report.Step;

/** Hears how a run goes, on the thread that runs it. An exception thrown here rolls an in-place run back, and stops an online one. */
@FunctionalInterface
public interface Progress {
    /** Says nothing. */
    Progress NONE = (number, total, step) -> {};

    /** The plan is about to run. Nothing has been written yet, so this is the time to show its findings. */
    default void planned(Plan plan) {}

    /** A step begins; the first is number 1. */
    void starting(int number, int total, Step step);

    /** The run found out something that its operator should know, such as how far tied times spilled. */
    default void note(String text) {}

    /** A backfill has come this far, over all its tables. The total is an estimate. */
    default void filled(long rows, long total, double rowsPerSecond) {}
}
