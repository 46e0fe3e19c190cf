package io.firnid.internal;

import io.firnid.ConfigurationException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The names of all settings, and the ways in which people spell them. */
public final class SettingKeys {
    public static final String PREFIX = "firnid.";
    public static final String REGIONS = PREFIX + "regions.";

    /** A name that ends in a dot stands for a group of settings. */
    public static final List<String> KNOWN = List.of(
            "layout",
            "epoch",
            "namespace",
            "region",
            "regions.",
            "machine-id",
            "machine-id-offset",
            "store",
            "state-file",
            "postgres.lossless",
            "zookeeper.",
            "etcd.",
            "secrets.",
            "lease-duration",
            "clock-policy",
            "max-clock-wait",
            "read-only");

    private SettingKeys() {}

    /**
     * The usual spelling of a key that was given without its prefix: {@code leaseDuration} is {@code lease-duration}.
     *
     * @param others the names that the caller reads itself, to suggest
     */
    static String canonical(String key, List<String> others) {
        String typed = key.toLowerCase(Locale.ROOT);
        for (String known : KNOWN) {
            if (known.endsWith(".") ? typed.startsWith(known) : spells(typed, known)) {
                return known.endsWith(".") ? typed : known;
            }
        }
        if (StoreProviders.ownerOf(typed).isPresent()) {
            return typed;
        }
        throw unknown(
                PREFIX, key, Stream.concat(KNOWN.stream(), others.stream()).toList());
    }

    /** A variable has only underscores, which become dots. So {@code firnid.regions.eu.west} names {@code eu-west}. */
    public static String withWholeRegion(String key) {
        return key.startsWith(REGIONS)
                ? REGIONS + key.substring(REGIONS.length()).replace('.', '-')
                : key;
    }

    /** The known name that a key spells, for a store that reads its own group of settings. */
    public static String among(String prefix, String key, List<String> known) {
        return known.stream()
                .filter(name -> spells(key, name))
                .findFirst()
                .orElseThrow(() -> unknown(prefix, key, known));
    }

    private static ConfigurationException unknown(String prefix, String key, List<String> known) {
        String nearest = known.stream()
                .min(Comparator.comparingInt(name -> distance(letters(key), letters(name))))
                .orElseThrow();
        return new ConfigurationException("There is no setting " + UserText.quote(prefix + key) + ". The nearest is "
                + prefix + nearest + (nearest.endsWith(".") ? "<name>" : "") + "; correct or remove it.");
    }

    /** Whether a key is some spelling of a name. */
    public static boolean spells(String key, String name) {
        return letters(UserText.strip(key)).equals(letters(name));
    }

    private static String letters(String key) {
        return key.toLowerCase(Locale.ROOT).replaceAll("[-_.]", "");
    }

    /** The number of single-letter edits between two words. */
    public static int distance(String a, String b) {
        int[] row = new int[b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= b.length(); j++) {
                int above = row[j];
                row[j] = i == 0
                        ? j
                        : Math.min(
                                Math.min(above, row[j - 1]) + 1,
                                diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1));
                diagonal = above;
            }
        }
        return row[b.length()];
    }
}
