package io.firnid.migrations.internal.run;

import io.firnid.migrations.internal.plan.PlanStep;
import java.util.ArrayList;
import java.util.List;

/**
 * The rows of each page that one transaction of the fill updates: those whose place in the page, modulo 16, lies in a
 * range. Pruning frees what one lane left dead for the next to use, so most new versions stay in their page and touch
 * no index.
 */
record BackfillLane(int first, int last) {
    private static final int PARTS = PlanStep.Backfill.LANES;

    /**
     * The lanes of a page, widest first. The table grows by the rows that must leave their pages: enough to make room
     * for the others' new columns, and for the last lane's new versions. Until the others have grown, that room is
     * free, so the early lanes can be wider at no cost, and each lane saved is a scan and a pruning saved.
     *
     * @param growth the new columns' size as a share of a row's
     */
    static List<BackfillLane> of(double growth) {
        List<BackfillLane> lanes = new ArrayList<>();
        for (int later = 0; later < PARTS; ) {
            int width = (int) Math.min(PARTS - later, 1 + Math.round(growth * later));
            lanes.add(0, new BackfillLane(later, later + width - 1));
            later += width;
        }
        return lanes;
    }

    List<Object> parameters() {
        return List.of(PARTS - first, last - first);
    }
}
