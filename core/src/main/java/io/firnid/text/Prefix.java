package io.firnid.text;

import io.firnid.ConfigurationException;
import io.firnid.MalformedIdException;
import io.firnid.PublicId;
import io.firnid.internal.UserText;
import io.firnid.internal.text.Digits;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * Spells the public IDs of one kind of row as {@code ord_} and 22 characters, so that an ID of another kind is refused
 * without a query. The prefix is not stored, and anyone can swap it: it catches mistakes, not attacks. Immutable.
 */
public final class Prefix {
    private static final Pattern NAME = Pattern.compile("[a-z]([a-z0-9_]{0,30}[a-z0-9])?");

    private final String start;

    private Prefix(String start) {
        this.start = start;
    }

    /**
     * The prefix of this name, to which the underscore is added.
     *
     * @throws ConfigurationException unless the name is up to 32 lower-case letters, digits and inner underscores,
     *     starting with a letter
     */
    public static Prefix of(String name) {
        if (!NAME.matcher(name).matches()) {
            throw new ConfigurationException(
                    UserText.quote(name) + " cannot be a prefix. Use up to 32 lower-case letters,"
                            + " digits and underscores, starting with a letter and without the final underscore, such as ord.");
        }
        return new Prefix(name + "_");
    }

    /** The ID's text, after this prefix. */
    public String encode(PublicId id) {
        return start + id.toString();
    }

    /**
     * Reads what {@link #encode} writes, and nothing else.
     *
     * @throws MalformedIdException if the text has another prefix, or none, or no public ID after it
     */
    public PublicId decode(CharSequence text) {
        UUID uuid = Digits.SORTABLE.readUuid(text, start.length());
        if (uuid == null || !start.contentEquals(text.subSequence(0, start.length()))) {
            throw new MalformedIdException(UserText.quote(text) + " is not an ID of the kind expected here, which is "
                    + start + " and 22 base62 characters.");
        }
        return PublicId.of(uuid);
    }

    /** The prefix with its underscore. */
    @Override
    public String toString() {
        return start;
    }
}
