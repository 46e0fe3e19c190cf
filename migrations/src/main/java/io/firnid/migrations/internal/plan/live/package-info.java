/** What the online and the prepared way share: helper columns, triggers, the backfill, twins, and the rollback. */
@NullMarked
package io.firnid.migrations.internal.plan.live;

import org.jspecify.annotations.NullMarked;
