/** The planners that rewrite tables in one transaction: the in-place migration and the revert. */
@NullMarked
package io.firnid.migrations.internal.plan.inplace;

import org.jspecify.annotations.NullMarked;
