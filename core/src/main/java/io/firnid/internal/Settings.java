package io.firnid.internal;

import static io.firnid.internal.SettingKeys.PREFIX;

import io.firnid.ClockPolicy;
import io.firnid.ConfigurationException;
import io.firnid.Layout;
import io.firnid.Snowflake;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The {@code firnid.*} settings, read the same way for Hibernate, Spring, Flyway and the command line. Immutable. */
public final class Settings {
    private static final System.Logger LOG = System.getLogger(Settings.class.getName());

    /** The usual name of a dependency's version in a build, which hands it to tests as a system property. */
    private static final String BUILD_PROPERTY = "firnid.version";

    private final Map<String, String> values;

    private Settings(Map<String, String> values) {
        this.values = values;
    }

    /** Takes the keys that start with {@code firnid.} and refuses unknown ones. A blank value counts as not set. */
    public static Settings of(Map<?, ?> all) {
        return of(all, List.of());
    }

    /** The same, for a caller that has taken out settings of its own. A misspelling of one gets that name suggested. */
    public static Settings of(Map<?, ?> all, List<String> callersOwn) {
        Map<String, String> values = new TreeMap<>();
        withDefaults(all).forEach((rawKey, rawValue) -> {
            String key = UserText.strip(String.valueOf(rawKey));
            if (rawValue == null || !UserText.word(key).startsWith(PREFIX) || key.equals(BUILD_PROPERTY)) {
                return;
            }
            String name = SettingKeys.canonical(key.substring(PREFIX.length()), callersOwn);
            // YAML hands over an unquoted date as a Date.
            String value = UserText.strip(String.valueOf(rawValue instanceof Date date ? date.toInstant() : rawValue));
            String other = value.isEmpty() ? null : values.put(name, value);
            if (other != null && !other.equals(value)) {
                throw new ConfigurationException(
                        PREFIX + name + " is set twice, in two spellings and with different values. Remove one.");
            }
        });
        return new Settings(values);
    }

    /** Read as a map, {@link Properties} hides its defaults. */
    private static Map<?, ?> withDefaults(Map<?, ?> all) {
        Map<Object, @Nullable Object> flat = new HashMap<>(all);
        if (all instanceof Properties properties) {
            properties.stringPropertyNames().forEach(name -> flat.putIfAbsent(name, properties.getProperty(name)));
        }
        return flat;
    }

    /**
     * The same for Flyway's placeholders. Flyway turns {@code FLYWAY_PLACEHOLDERS_FIRNID_LAYOUT} into {@code
     * firnid_layout}, so that spelling counts too. An unknown one may be the user's own, and is only logged.
     */
    public static Settings ofPlaceholders(Map<String, String> placeholders) {
        // In capitals, a key does not replace its dotted twin, and so a disagreement between them is noticed.
        Map<String, String> all = new HashMap<>(placeholders);
        placeholders.forEach((name, value) -> {
            String key = SettingKeys.withWholeRegion(UserText.word(name).replace('_', '.'));
            if (UserText.word(name).startsWith("firnid_")
                    && isKnown(key, "The Flyway placeholder " + UserText.quote(name))) {
                all.put(key.toUpperCase(Locale.ROOT), value);
            }
        });
        return of(all);
    }

    /** An unknown variable is only logged: Kubernetes sets such as {@code FIRNID_PORT} for any service of that name. */
    public static boolean isKnownVariable(String key) {
        String variable = key.toUpperCase(Locale.ROOT).replace('.', '_');
        return !variable.equals("FIRNID_TEST_DB_URL") && isKnown(key, "The environment variable " + variable);
    }

    /** Whether a key is a setting. If not, it logs that its source is ignored, with the nearest setting. */
    public static boolean isKnown(String key, String source) {
        try {
            of(Map.of(key, ""));
            return true;
        } catch (ConfigurationException e) {
            LOG.log(System.Logger.Level.WARNING, "{0} is ignored by Firnid. {1}", source, e.getMessage());
            return false;
        }
    }

    public Layout layout() {
        Layout layout = read("layout", (what, text) -> Layout.parse(text)).orElse(Layout.DEFAULT);
        Layout dated = read("epoch", UserText::instant).map(layout::withEpoch).orElse(layout);
        if (!dated.equals(layout) && values.getOrDefault("layout", "").contains("@")) {
            throw new ConfigurationException("firnid.layout has the epoch " + layout.epoch() + ", but firnid.epoch is "
                    + dated.epoch() + ". Remove one.");
        }
        return dated;
    }

    public String namespace() {
        return read("namespace", (what, text) -> UserText.name(what, UserText.word(text)))
                .orElse(Node.DEFAULT_NAMESPACE);
    }

    public int datacenter() {
        return Node.datacenter(layout(), word("region").orElse(null), regions());
    }

    public boolean readOnly() {
        return read("read-only", UserText::flag).orElse(false);
    }

    /** Every setting that was given, under its usual key. It may hold secrets. */
    public Map<String, String> asMap() {
        Map<String, String> map = new TreeMap<>();
        values.forEach((name, value) -> map.put(PREFIX + name, value));
        return map;
    }

    /** The settings that decide what IDs look like, with defaults filled in: all that a migration needs. */
    public Map<String, String> identity() {
        Map<String, String> map = new TreeMap<>();
        map.put(PREFIX + "layout", layout().toString());
        map.put(PREFIX + "namespace", namespace());
        word("region").ifPresent(region -> map.put(PREFIX + "region", region));
        regions().forEach((name, number) -> map.put(PREFIX + "regions." + name, number.toString()));
        return map;
    }

    /** A builder with every setting applied. It may borrow one connection, to see what kind of database this is. */
    public Snowflake.Builder builder(@Nullable DataSource dataSource) {
        datacenter();
        Snowflake.Builder builder = Snowflake.builder().layout(layout()).namespace(namespace());
        word("region").ifPresent(region -> builder.region(region, regions()));
        read("lease-duration", UserText::duration).ifPresent(builder::leaseDuration);
        read("max-clock-wait", UserText::duration).ifPresent(builder::maxClockWait);
        read("clock-policy", (what, text) -> UserText.choice(what, text, ClockPolicy.class))
                .ifPresent(builder::clockPolicy);
        return builder.machineIds(new MachineIdSettings(this, dataSource).machineIds());
    }

    /** The name of the store that these settings choose or imply. */
    public String store() {
        return MachineIdSettings.storeName(this);
    }

    List<String> storesWithSettings() {
        return values.keySet().stream()
                .flatMap(key -> key.equals("state-file") ? Stream.of("file") : StoreProviders.ownerOf(key).stream())
                .distinct()
                .toList();
    }

    /** The settings under {@code firnid.<name>.}, without that prefix. */
    public Map<String, String> group(String name) {
        Map<String, String> group = new TreeMap<>();
        values.forEach((key, value) -> {
            if (key.startsWith(name + ".")) {
                group.put(key.substring(name.length() + 1), value);
            }
        });
        return group;
    }

    /** One setting, read by a parser that takes the setting's full name and its text. */
    public <T> Optional<T> read(String name, BiFunction<String, String, T> parser) {
        return Optional.ofNullable(values.get(name)).map(text -> parser.apply(PREFIX + name, text));
    }

    Optional<String> word(String name) {
        return read(name, (what, text) -> UserText.word(text));
    }

    private Map<String, Integer> regions() {
        Map<String, Integer> regions = new TreeMap<>();
        group("regions").forEach((name, text) -> regions.put(name, UserText.number(PREFIX + "regions." + name, text)));
        return regions;
    }
}
