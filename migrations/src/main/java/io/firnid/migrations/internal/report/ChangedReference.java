package io.firnid.migrations.internal.report;

import io.firnid.migrations.report.Plan;

public record ChangedReference(String table, String column, String parent, boolean declared)
        implements Plan.ReferenceChange {}
