/**
 * Examines migrated tables against what their migration recorded. It only reads.
 *
 * <p>It can prove less than the run did. An edited time is only noted. Once migrated rows were deleted, a key that was changed
 * into another derived key looks the same. Where orphans were kept, further ones are only noted until those that look like old
 * keys outnumber them. Without a legacy key that marks them, only UUIDv7 keys from before the run count as derived.
 */
@NullMarked
package io.firnid.migrations.internal.verify;

import org.jspecify.annotations.NullMarked;
