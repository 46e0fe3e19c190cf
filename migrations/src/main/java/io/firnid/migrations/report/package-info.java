/** What a migration tells its operator: plans, verifications and candidate tables, as plain data. */
@NullMarked
package io.firnid.migrations.report;

import org.jspecify.annotations.NullMarked;
