package io.firnid.migrations.internal.online;

import java.util.List;

/** The pages of a table from {@code first} up to {@code end}. */
record Window(long first, long end) {
    /** SQL that is true of a window's rows {@code t}. */
    static final String ROWS = "t.ctid >= ?::tid AND t.ctid < ?::tid";

    List<Object> parameters() {
        return List.of("(" + first + ",0)", "(" + end + ",0)");
    }
}
