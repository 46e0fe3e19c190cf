package io.firnid.spring.internal;

import io.firnid.internal.SettingKeys;
import io.firnid.internal.Settings;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.Environment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Reads {@code firnid.*} from every property source, with Boot's precedence and in all of its spellings. */
public final class EnvironmentSettings {
    private static final ConfigurationPropertyName ROOT = ConfigurationPropertyName.of("firnid");

    private EnvironmentSettings() {}

    public static Settings read(Environment environment) {
        Map<String, Object> values = new HashMap<>();
        Set<String> seen = new HashSet<>();
        for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
            if (!(source instanceof IterableConfigurationPropertySource names)) {
                continue;
            }
            boolean variables = source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource;
            for (ConfigurationPropertyName element : names.filter(ROOT::isAncestorOf)) {
                boolean listed = isListOfServers(element);
                ConfigurationPropertyName name = listed ? element.getParent() : element;
                String key = key(name);
                ConfigurationProperty property = source.getConfigurationProperty(element);
                if (property != null
                        && (!variables || Settings.isKnownVariable(key))
                        && seen.add(key.replaceAll("[-_.]", ""))) {
                    Object value = listed
                            ? String.join(
                                    ",",
                                    new Binder(source)
                                            .bind(name, Bindable.of(String[].class))
                                            .get())
                            : property.getValue();
                    values.put(
                            key, value instanceof CharSequence ? environment.resolvePlaceholders("" + value) : value);
                }
            }
        }
        return Settings.of(values);
    }

    /** Whether this is an element of a YAML list among a store's settings, such as {@code firnid.etcd.endpoints[0]}. */
    private static boolean isListOfServers(ConfigurationPropertyName name) {
        return name.getNumberOfElements() == 4
                && name.isNumericIndex(3)
                && !key(name).startsWith(SettingKeys.REGIONS);
    }

    private static String key(ConfigurationPropertyName name) {
        String key = IntStream.range(0, name.getNumberOfElements())
                .mapToObj(i -> name.getElement(i, ConfigurationPropertyName.Form.ORIGINAL))
                .collect(Collectors.joining("."))
                .toLowerCase(Locale.ROOT);
        return SettingKeys.withWholeRegion(key);
    }
}
