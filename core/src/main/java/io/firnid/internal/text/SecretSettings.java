package io.firnid.internal.text;

import io.firnid.ConfigurationException;
import io.firnid.internal.Settings;
import io.firnid.internal.UserText;
import io.firnid.text.KeyRing;

/** Reads {@code firnid.secrets.*}. A secret may have been put in any of these places, so no value is ever quoted. */
public final class SecretSettings {
    private SecretSettings() {}

    public static boolean present(Settings settings) {
        return !settings.group("secrets").isEmpty();
    }

    public static KeyRing keyRing(Settings settings) {
        KeyRing.Builder ring = KeyRing.builder();
        settings.group("secrets").forEach((name, value) -> {
            if (name.equals("current")) {
                ring.current(number(value, "firnid.secrets.current must be the number of a secret, such as 1."));
                return;
            }
            int number = number(name, "Under firnid.secrets there may be only numbers from 0 to 61, and current.");
            if (UserText.word(value).equals("retired")) {
                ring.retired(number);
            } else {
                ring.secret(number, value);
            }
        });
        return ring.build();
    }

    private static int number(String text, String otherwise) {
        if (!text.matches("\\d{1,2}")) {
            throw new ConfigurationException(otherwise);
        }
        return Integer.parseInt(text);
    }
}
