/** Lists the tables that could be migrated, with how full their keys are and what blocks them. It only reads. */
@NullMarked
package io.firnid.migrations.internal.inspect;

import org.jspecify.annotations.NullMarked;
