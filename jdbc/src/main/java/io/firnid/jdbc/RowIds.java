package io.firnid.jdbc;

import io.firnid.PublicId;

/**
 * The two IDs of an inserted row. Immutable.
 *
 * @param key the primary key, for use inside the application
 * @param publicId the ID to show outside it
 */
public record RowIds(long key, PublicId publicId) {}
