package io.firnid.text;

import io.firnid.MalformedIdException;
import io.firnid.internal.UserText;
import io.firnid.internal.text.Digits;

/**
 * A 64-bit key as exactly 11 letters and digits. This hides nothing: anyone can read the key, and its time, from the
 * text. Threads may share it.
 */
public enum Base62 {
    /** The alphabet {@code 0-9A-Za-z}, in which texts sort like their keys under {@code COLLATE "C"}. */
    SORTABLE,

    /** The alphabet {@code 0-9a-zA-Z}, for links that other software made. Its texts do not sort like their keys. */
    LOWER_FIRST;

    /**
     * The key's text, padded with zeros.
     *
     * @throws MalformedIdException if the key is negative
     */
    public String encode(long key) {
        if (key < 0) {
            throw negative(key);
        }
        return digits().write(key);
    }

    /**
     * Reads what {@link #encode} writes, and nothing else.
     *
     * @throws MalformedIdException if the text is not a key in this alphabet
     */
    public long decode(CharSequence text) {
        long key = digits().readKey(text);
        if (key < 0) {
            throw new MalformedIdException(
                    UserText.quote(text) + " is not a base62 key, which is 11 letters and digits, at" + " most "
                            + encode(Long.MAX_VALUE) + ".");
        }
        return key;
    }

    static MalformedIdException negative(long key) {
        return new MalformedIdException(key + " is negative, and only keys from 0 up have a text form.");
    }

    private Digits digits() {
        return this == SORTABLE ? Digits.SORTABLE : Digits.LOWER_FIRST;
    }
}
