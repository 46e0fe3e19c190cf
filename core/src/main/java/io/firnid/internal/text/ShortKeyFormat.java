package io.firnid.internal.text;

import io.firnid.MalformedIdException;
import io.firnid.internal.UserText;

/** The text of a short key, as {@code ShortKeys} in firnid-jdbc hands it out: random base62 characters. */
public final class ShortKeyFormat {
    /** The usual length, which gives 3.5 million million keys. */
    public static final int DEFAULT_LENGTH = 7;

    private ShortKeyFormat() {}

    /**
     * The text itself, if it could be a short key of this length. Letter case matters.
     *
     * @throws MalformedIdException if it could not
     */
    public static String parse(CharSequence text, int length) {
        if (text.length() != length || text.chars().anyMatch(c -> Digits.SORTABLE.value((char) c) < 0)) {
            throw new MalformedIdException(
                    UserText.quote(text) + " is not a short key, which is " + length + " base62 characters.");
        }
        return text.toString();
    }
}
