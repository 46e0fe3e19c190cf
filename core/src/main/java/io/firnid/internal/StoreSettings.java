package io.firnid.internal;

import io.firnid.ConfigurationException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One store's group of settings, under their usual names. It may hold secrets, so no message shows a password. */
public final class StoreSettings {
    private final String prefix;
    private final Map<String, String> values = new HashMap<>();

    /** Refuses a key that spells none of the known names. */
    public StoreSettings(String store, Map<String, String> given, List<String> known) {
        prefix = SettingKeys.PREFIX + store + ".";
        given.forEach((key, value) -> {
            String name = SettingKeys.among(prefix, key, known);
            String other = values.put(name, value);
            if (other != null && !other.equals(value)) {
                throw new ConfigurationException(
                        prefix + name + " is set twice, in two spellings and with different values. Remove one.");
            }
        });
    }

    public Optional<String> text(String name) {
        return Optional.ofNullable(values.get(name));
    }

    /** A required list of servers. One with credentials in it is refused, since addresses appear in messages. */
    public String addresses(String name, String example) {
        String addresses = text(name)
                .orElseThrow(() -> new ConfigurationException(
                        prefix + name + " is not set. Set it to a list such as " + example + "."));
        if (addresses.contains("@")) {
            throw new ConfigurationException(prefix + name + " seems to hold credentials. Move them to " + prefix
                    + "user and " + prefix + "password.");
        }
        return addresses;
    }

    /** A setting that names a readable file. The value is not shown, as it may be a key pasted in by mistake. */
    public Optional<Path> file(String name) {
        Optional<Path> file = text(name).map(Path::of);
        if (file.isPresent() && (Files.isDirectory(file.get()) || !Files.isReadable(file.get()))) {
            throw new ConfigurationException(
                    prefix + name + " is not the path of a file that this process may read. Correct it.");
        }
        return file;
    }

    /** Refuses the first setting without the second. */
    public void needs(String name, String other) {
        if (values.containsKey(name) && !values.containsKey(other)) {
            throw new ConfigurationException(
                    prefix + name + " is set, but " + prefix + other + " is not. Set both, or neither.");
        }
    }
}
