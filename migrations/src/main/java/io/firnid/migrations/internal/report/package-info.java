/** The values behind the public reports, which are interfaces so that they can gain figures. */
@NullMarked
package io.firnid.migrations.internal.report;

import org.jspecify.annotations.NullMarked;
