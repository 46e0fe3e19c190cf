/**
 * What a migration tells its operator: plans, verifications and candidate tables. All are immutable. Only Firnid
 * implements these interfaces, and later releases may add methods to them.
 */
@NullMarked
package io.firnid.migrations.report;

import org.jspecify.annotations.NullMarked;
