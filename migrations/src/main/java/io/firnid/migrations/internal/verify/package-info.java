/** Examines migrated tables against what their migration recorded. It only reads. */
@NullMarked
package io.firnid.migrations.internal.verify;

import org.jspecify.annotations.NullMarked;
