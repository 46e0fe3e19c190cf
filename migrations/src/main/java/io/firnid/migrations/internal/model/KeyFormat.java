package io.firnid.migrations.internal.model;

import io.firnid.migrations.internal.finding.Check;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.KeySpace;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.state.StoredFields;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** All that is particular to one type of key, as SQL. */
public sealed interface KeyFormat permits KeyFormat.Timed, WideKeys, OldKeys {
    /** The format that a request asks for. */
    static KeyFormat of(TableRequest request, KeySpace space) {
        if (request.has(Option.WIDEN_ONLY)) {
            return WideKeys.WIDENED;
        }
        return request.has(Option.UUID_V7) ? new UuidV7Keys() : new SnowflakeKeys(space);
    }

    /** The format that a record holds. */
    static Timed of(StoredFields recorded) {
        return recorded.text("key_type").equals(UuidV7Keys.NAME)
                ? new UuidV7Keys()
                : new SnowflakeKeys(recorded.keySpace());
    }

    /** The type of the key's column, and of those that refer to it. */
    String columnType();

    /** A format whose keys hold a time, and come from a default of its own. */
    sealed interface Timed extends KeyFormat permits SnowflakeKeys, UuidV7Keys {

        /** Its name in messages, and in the name of the check that carries its record. */
        String name();

        /** What a record holds of it. */
        Map<String, Object> fields();

        /** The default that gives a key to a row inserted without one, on a server of this major version. */
        String columnDefault(int major);

        /** Whether a column's default is such a one. */
        boolean isDefault(String expression);

        /** The statements that its default needs first. */
        List<String> installation();

        /** The earliest time that a key can hold. */
        Instant epoch();

        /** The checks that keys of today exceed the highest old one, which is NULL if the two cannot be confused. */
        List<Check> checks(TableColumn key, String highest);

        /** The first millisecond since the epoch whose keys exceed the highest old one. */
        String firstMillis(String highest);

        /** Adds {@code new_key} to a query of {@code old_key}, {@code millis} and {@code replaced}, keeping their order. */
        String number(String timed, String firstMillis);

        /** The same, giving none of the keys that some queries yield. */
        String numberAround(String timed, String firstMillis, List<String> taken);

        /** The rows that {@link #numberAround} needs where a map holds some of them already. */
        String unmapped(String timed, String map);

        /** An aggregate of a map: the most milliseconds by which a key may lie after its row's time. */
        String spill();

        /** A key's milliseconds since the epoch. */
        String millis(String key);

        /** True of a key that a migration could have derived. */
        String isDerived(String key);

        /** True of a key that was derived at the given time or before, and not given by the default since. */
        String derivedBy(String key, String time);

        /** An aggregate of a map: the lowest key that the table takes from now on; NULL if it needs no such bound. */
        String floor(String highest);
    }
}
