/** Steps as data, and the parts that all planners share. Each way has its planner in a package below. None of it does I/O. */
@NullMarked
package io.firnid.migrations.internal.plan;

import org.jspecify.annotations.NullMarked;
