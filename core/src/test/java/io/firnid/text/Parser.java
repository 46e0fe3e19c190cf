package io.firnid.text;

import io.firnid.ConfigurationException;
import io.firnid.FirnidException;
import io.firnid.Layout;
import io.firnid.MalformedIdException;
import io.firnid.PublicId;
import io.firnid.internal.UserText;
import io.firnid.internal.text.ShortKeyFormat;
import io.firnid.uuid.Ulids;
import io.firnid.uuid.UuidV7;

/** Each parser, joined to its writer, with a text that it accepts. */
enum Parser {
    BASE62("AzL8n0Y58m7"),
    BASE62_LOWER_FIRST("aZl8N0y58M7"),
    PUBLIC_ID("7n42DGM5Tflk9n8mt7Fhc7"),
    PREFIXED("ord_7n42DGM5Tflk9n8mt7Fhc7"),
    ENCRYPTED("164vNoGMcVOT8EQKqkpIxPQ"),
    SHORT_KEY("x7Gq0Zb"),
    UUID_V7("017f22e2-79b0-7cc3-98c4-dc0c0c07398f"),
    ULID("01ARYZ6S41TSV4RRFFQ69G5FAV"),

    // Settings, which people may spell in many ways.
    LAYOUT("41/0/10/12@2000-01-01T00:00:00Z"),
    DURATION("PT30S"),
    INSTANT("2000-01-01T00:00:00+01:00"),
    SECRET("ICEiIyQlJicoKSorLC0uLzAxMjM0NTY3ODk6Ozw9Pj8=");

    private static final EncryptedKeys ORDERS =
            KeyRing.builder().secret(1, EncryptedKeysTest.FIRST).build().forType("order");

    final String sample;

    Parser(String sample) {
        this.sample = sample;
    }

    boolean readsAnId() {
        return compareTo(LAYOUT) < 0;
    }

    String respell(String text) {
        return switch (this) {
            case BASE62 -> Base62.SORTABLE.encode(Base62.SORTABLE.decode(text));
            case BASE62_LOWER_FIRST -> Base62.LOWER_FIRST.encode(Base62.LOWER_FIRST.decode(text));
            case PUBLIC_ID -> PublicId.parse(text).toString();
            case PREFIXED -> Prefix.of("ord").encode(Prefix.of("ord").decode(text));
            case ENCRYPTED -> ORDERS.encode(ORDERS.decode(text));
            case SHORT_KEY -> ShortKeyFormat.parse(text, 7);
            case UUID_V7 -> UuidV7.parse(text).toString();
            case ULID -> Ulids.encode(Ulids.decode(text));
            case LAYOUT -> Layout.parse(text).toString();
            case DURATION -> UserText.duration("It", text).toString();
            case INSTANT -> UserText.instant("It", text).toString();
            case SECRET -> KeyRing.builder().secret(1, text).build().toString();
        };
    }

    /** Fails unless the text is refused by our exception, in one short line, or is the one spelling of its ID. */
    void check(String text) {
        try {
            String respelt = respell(text);
            if (readsAnId() && !respelt.equals(text)) {
                throw new AssertionError(text + " is a second spelling of " + respelt);
            }
        } catch (FirnidException e) {
            boolean ours = readsAnId() ? e instanceof MalformedIdException : e instanceof ConfigurationException;
            if (!ours || e.getMessage().length() > 800 || e.getMessage().lines().count() != 1) {
                throw new AssertionError("The refusal is of the wrong kind, or unfit for a log.", e);
            }
        }
    }
}
