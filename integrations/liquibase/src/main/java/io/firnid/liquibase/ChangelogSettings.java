package io.firnid.liquibase;

import io.firnid.internal.SettingKeys;
import io.firnid.internal.Settings;
import io.firnid.internal.UserText;
import io.firnid.migrations.internal.spec.ChosenKeySpace;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import liquibase.changelog.ChangeSet;

/** The {@code firnid.*} parameters of a changelog. Liquibase cannot list its parameters, so each is asked for by name. */
record ChangelogSettings(ChangeSet changeSet) {
    private static final String REGION = "firnid.region";

    ChosenKeySpace keySpace() {
        Map<String, String> given = new HashMap<>();
        for (String key : List.of("firnid.layout", "firnid.epoch", "firnid.namespace", REGION)) {
            value(key).ifPresent(value -> given.put(key, value));
        }
        value(REGION)
                .map(region -> SettingKeys.REGIONS + UserText.word(region))
                .ifPresent(key -> value(key).ifPresent(number -> given.put(key, number)));
        Settings settings = Settings.of(given);
        return new ChosenKeySpace(settings.layout(), settings.namespace(), settings.datacenter());
    }

    /** An environment variable is a parameter too, with underscores for a name's punctuation. */
    private Optional<String> value(String key) {
        return parameter(key).or(() -> parameter(key.replaceAll("[.-]", "_")));
    }

    private Optional<String> parameter(String name) {
        return Optional.ofNullable(changeSet.getChangeLogParameters())
                .map(parameters -> parameters.getValue(name, changeSet.getChangeLog()))
                .map(value -> value instanceof Date date ? date.toInstant().toString() : value.toString());
    }
}
