package io.firnid.cli;

import io.firnid.IdParts;
import io.firnid.Layout;
import io.firnid.MalformedIdException;
import io.firnid.PublicId;
import io.firnid.internal.UserText;
import io.firnid.internal.text.Digits;
import io.firnid.text.Base62;
import io.firnid.text.EncryptedKeys;
import io.firnid.uuid.Ulids;
import io.firnid.uuid.UuidV7;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Says what an ID holds and how else it is spelt. Unlike the library's parsers it takes UUIDs and ULIDs in either case,
 * since they come from other people's tools.
 */
record Decoder(Layout layout, @Nullable EncryptedKeys tokens) {
    /** The facts by name, in the order in which they are printed. */
    Map<String, Object> decode(String text, IdForm form) {
        if (!form.fits(text) && !(form == IdForm.ULID && IdForm.UUID.fits(text))) {
            throw new MalformedIdException(UserText.quote(text) + " is not in the form " + form + ". Check --form.");
        }
        Map<String, Object> facts = new LinkedHashMap<>();
        facts.put("id", text);
        facts.put("form", form.toString());
        facts.putAll(
                switch (form) {
                    case KEY -> key(number(text));
                    case BASE62 -> key(Base62.SORTABLE.decode(text));
                    case BASE62_LOWER_FIRST -> key(Base62.LOWER_FIRST.decode(text));
                    case ENCRYPTED_KEY -> key(decrypt(text));
                    case PUBLIC_ID ->
                        wide(
                                PublicId.parse(text.substring(text.lastIndexOf('_') + 1))
                                        .uuid(),
                                false);
                    case ULID ->
                        wide(IdForm.UUID.fits(text) ? uuid(text) : Ulids.decode(text.toUpperCase(Locale.ROOT)), true);
                    case UUID -> wide(uuid(text), false);
                });
        if (text.contains("_")) {
            facts.put("prefix", text.substring(0, text.lastIndexOf('_')));
        }
        return facts;
    }

    private Map<String, Object> key(long key) {
        IdParts parts = layout.decode(key);
        Map<String, Object> facts = new LinkedHashMap<>();
        facts.put("time", Formats.time(parts.time()));
        facts.put("datacenter", parts.datacenter());
        facts.put("machine", parts.machine());
        facts.put("sequence", parts.sequence());
        facts.put("key", Long.toString(key));
        facts.put("base62", Base62.SORTABLE.encode(key));
        if (tokens != null) {
            facts.put("encryptedKey", tokens.encode(key));
        }
        return facts;
    }

    /** A column does not say whether it holds a ULID, so that reading is offered, not asserted. */
    private static Map<String, Object> wide(UUID bits, boolean ulid) {
        int version = bits.variant() == 2 ? bits.version() : 0;
        Map<String, Object> facts = new LinkedHashMap<>();
        if (ulid || version == 7) {
            facts.put("time", Formats.time(ulid ? Ulids.time(bits) : UuidV7.time(bits)));
        } else if (version != 4) {
            facts.put("timeIfUlid", Formats.time(Ulids.time(bits)));
        }
        if (!ulid && version != 0) {
            facts.put("version", version);
        }
        facts.put("uuid", bits.toString());
        facts.put("publicId", PublicId.of(bits).toString());
        facts.put("ulid", Ulids.encode(bits));
        return facts;
    }

    private long decrypt(String token) {
        if (tokens == null) {
            throw new MalformedIdException(
                    UserText.quote(token) + " looks like an encrypted key. To read it, give --type and"
                            + " put the secret in FIRNID_SECRETS_" + Digits.SORTABLE.value(token.charAt(0)) + ".");
        }
        return tokens.decode(token);
    }

    private static long number(String digits) {
        try {
            return Long.parseLong(digits);
        } catch (NumberFormatException e) {
            throw new MalformedIdException(
                    digits + " is too large for a key, which is at most " + Long.MAX_VALUE + ".", e);
        }
    }

    private static UUID uuid(String text) {
        String hex = text.replace("-", "");
        return new UUID(HexFormat.fromHexDigitsToLong(hex, 0, 16), HexFormat.fromHexDigitsToLong(hex, 16, 32));
    }
}
