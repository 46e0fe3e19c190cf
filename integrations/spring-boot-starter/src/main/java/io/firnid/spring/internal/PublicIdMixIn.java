package io.firnid.spring.internal;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import io.firnid.PublicId;

/** The annotations that {@link PublicId} would carry if core knew Jackson. Jackson 2 and 3 both read them. */
abstract class PublicIdMixIn {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static PublicId parse(CharSequence text) {
        return PublicId.parse(text);
    }

    @JsonValue
    @Override
    public abstract String toString();
}
