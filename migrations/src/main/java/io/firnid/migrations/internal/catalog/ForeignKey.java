package io.firnid.migrations.internal.catalog;

import java.util.List;

/**
 * A foreign key, or a partition's copy of one.
 *
 * @param inherited whether it belongs to a foreign key of the partitioned table above
 */
public record ForeignKey(
        long oid,
        String name,
        long child,
        List<String> childColumns,
        long parent,
        List<String> parentColumns,
        boolean inherited) {}
