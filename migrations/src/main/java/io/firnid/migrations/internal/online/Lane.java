package io.firnid.migrations.internal.online;

import java.util.ArrayList;
import java.util.List;

/**
 * The rows of each page that one transaction of the fill updates: those whose place in the page, modulo 16, lies in a
 * range. Pruning frees what one lane left dead for the next to use, so most new versions stay in their page and touch
 * no index.
 */
record Lane(int first, int last) {
    private static final int PARTS = 16;

    /**
     * The lanes of a page, widest first. The table grows by the rows that must leave their pages: enough to make room
     * for the others' new columns, and for the last lane's new versions. Until the others have grown, that room is
     * free, so the early lanes can be wider at no cost, and each lane saved is a scan and a pruning saved.
     *
     * @param growth the new columns' size as a share of a row's
     */
    static List<Lane> of(double growth) {
        List<Lane> lanes = new ArrayList<>();
        for (int later = 0; later < PARTS; ) {
            int width = (int) Math.min(PARTS - later, 1 + Math.round(growth * later));
            lanes.add(0, new Lane(later, later + width - 1));
            later += width;
        }
        return lanes;
    }

    /** SQL that is true of the lane's rows. The last byte of a row's address is the low part of its place. */
    String holds(String row) {
        String place = "get_byte(tidsend(" + row + ".ctid), 5)";
        return "((%s + %s) %% %s) <= %s".formatted(place, PARTS - first, PARTS, last - first);
    }
}
