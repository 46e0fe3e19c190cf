package io.firnid.migrations.internal.scope;

import io.firnid.migrations.internal.catalog.Place;
import io.firnid.migrations.internal.catalog.Table;
import io.firnid.migrations.internal.request.Option;
import io.firnid.migrations.internal.request.TableRequest;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A key that gets the Snowflake default, and the columns that follow it.
 *
 * @param times what its new values are derived from; null if old rows keep theirs, or if the times were refused
 */
public record KeyChange(
        TableRequest request,
        Place key,
        List<Reference> references,
        @Nullable RowTimes times) {
    public Table table() {
        return key.table();
    }

    public boolean keepsKeys() {
        return request.has(Option.KEEP_KEYS);
    }

    /** Whether the user chose what happens to references that reach no row. */
    public boolean allowsOrphans() {
        return request.has(Option.KEEP_ORPHANS) || request.has(Option.NULL_ORPHANS);
    }

    /** The key, then its references. */
    public List<Place> places() {
        return Stream.concat(Stream.of(key), references.stream().map(Reference::place))
                .toList();
    }

    /** Those of its places whose type or values change. */
    public List<Place> changing() {
        return places().stream()
                .filter(place -> !keepsKeys() || !place.column().isWide())
                .toList();
    }
}
