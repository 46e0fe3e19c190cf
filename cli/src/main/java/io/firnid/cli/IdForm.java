package io.firnid.cli;

import io.firnid.MalformedIdException;
import io.firnid.internal.UserText;
import java.util.stream.Stream;

/** The forms in which an ID may be written. Their lengths tell them apart. */
enum IdForm {
    KEY("\\d{1,21}"),
    BASE62("[0-9A-Za-z]{11}"),
    BASE62_LOWER_FIRST("[0-9A-Za-z]{11}"),
    PUBLIC_ID("([a-z][a-z0-9_]{0,31}_)?[0-9A-Za-z]{22}"),
    ENCRYPTED_KEY("[0-9A-Za-z]{23}"),
    ULID("[0-9A-Za-z]{26}"),
    UUID("\\p{XDigit}{8}(-?\\p{XDigit}{4}){3}-?\\p{XDigit}{12}");

    private final String shape;

    IdForm(String shape) {
        this.shape = shape;
    }

    boolean fits(String text) {
        return text.matches(shape);
    }

    /** Eleven digits are a number unless they start with the zero that only base62 would write. */
    static IdForm of(String text) {
        if (text.startsWith("0") && BASE62.fits(text)) {
            return BASE62;
        }
        return Stream.of(values()).filter(form -> form.fits(text)).findFirst().orElseThrow(() -> unknown(text));
    }

    private static MalformedIdException unknown(String text) {
        String reason;
        if (text.matches("-\\d+")) {
            reason = "is negative, and no key is.";
        } else if (text.matches("\\d([.,]\\d+)?[eE]\\+?\\d+")) {
            reason = "was rounded, as a spreadsheet does, and its last digits are lost. Export the column as text.";
        } else if (text.matches("(?s).*[\\s,;].*")) {
            reason = "is not one ID. Give one on each line, with no spaces or separators in it.";
        } else {
            reason = "is not a key in decimal or base62, a public ID, an encrypted key, a UUID or a ULID."
                    + (text.matches("[0-9A-Za-z]{7}")
                            ? " If it is a short key, it is random and holds nothing to decode."
                            : "");
        }
        return new MalformedIdException(UserText.quote(text) + " " + reason);
    }

    @Override
    public String toString() {
        return UserText.word(name()).replace('_', '-');
    }
}
