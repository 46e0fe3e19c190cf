package io.firnid.migrations.internal.rules;

import static io.firnid.migrations.internal.sql.Text.concat;
import static io.firnid.migrations.internal.sql.Text.join;
import static java.util.stream.Collectors.toSet;

import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.model.Helpers;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.Lookup;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.model.OnlineResolver;
import io.firnid.migrations.internal.model.PublicIdChange;
import io.firnid.migrations.internal.model.RecordedTime;
import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.model.SnowflakeKeys;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Constraint;
import io.firnid.migrations.internal.schema.Index;
import io.firnid.migrations.internal.schema.Place;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.sql.Text;
import io.firnid.migrations.internal.state.Fields;
import io.firnid.migrations.internal.state.RunState;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The shapes that are unsafe under two releases at once, and what the user must change before a late phase. */
record OnlineRules(Helpers helpers, Findings findings) {
    private static final String IN_PLACE = BackfillRules.IN_PLACE;

    void check(Phase through) {
        Migration migration = helpers.migration();
        for (KeyChange key : migration.keys()) {
            key(key, through);
            key.references().forEach(reference -> reference(key, reference, through));
        }
        migration.tables().forEach(table -> table(table, through));
        if (helpers.state().exists()) {
            requireSame();
        }
        if (!helpers.state().reached(Phase.SWITCH)) {
            findings.add(
                    Code.RUNNING_RELEASE,
                    "switch",
                    "From switch on, GROUP BY the old key alone no longer covers a table's other columns, and ON CONFLICT ON CONSTRAINT with the primary key's name means the new key.",
                    "");
        }
    }

    private void table(Table table, Phase through) {
        Schema schema = helpers.schema();
        Migration migration = helpers.migration();
        Optional<PublicIdChange> publicId = migration.publicId(table);
        List<String> names = migration.columns(table).stream()
                .map(column -> helpers.name(column.place()))
                .toList();
        for (String name : helpers.state().exists() ? List.<String>of() : names) {
            if (schema.column(table, name).isPresent()
                    || !Text.fits(name)
                    || Collections.frequency(names, name) > 1
                    || publicId.filter(added -> added.name().equals(name)).isPresent()) {
                findings.add(
                        Code.NAME_TAKEN,
                        table + "." + name,
                        table + "." + name + " cannot be added: the name is taken or too long.",
                        "Name another new column.");
            }
        }
        publicId.filter(change -> change.existing() != null)
                .ifPresent(change -> findings.add(
                        Code.NOT_ONLINE,
                        table,
                        table + "." + change.name() + " exists but lacks NOT NULL, a default or a unique index.",
                        "Complete it, name another column, or choose no public ID." + IN_PLACE));
        Set<String> old = helpers.renames(table).keySet();
        List<String> references = migration.columns(table).stream()
                .filter(column -> !column.isKey())
                .map(column -> column.place().name())
                .toList();
        for (Index index : schema.indexes(table)) {
            if (!index.uses(old) || index.uses(names)) {
                continue;
            }
            if (index.exclusion() || index.deferrable()) {
                findings.add(
                        Code.NOT_ONLINE,
                        index.name(),
                        "The constraint " + index.name() + " of " + table
                                + " is an exclusion or a deferrable one, so its twin cannot be built without stopping writers.",
                        IN_PLACE.strip());
            } else if (index.mayRefuseNull(references)) {
                findings.add(
                        Code.RUNNING_RELEASE,
                        index.name(),
                        "The index " + index.name() + " of " + table + " gets a unique twin only at contract.",
                        "Until then it guards both releases, but the new one must write a parent before its child, and cannot name the index in ON CONFLICT.");
            }
        }
        if (!Collections.disjoint(table.primaryKey(), old)) {
            schema.facts(table)
                    .primaryKeyUsers()
                    .forEach(user -> findings.add(Code.USES_OLD_COLUMN
                            .of(
                                    user,
                                    "The " + user + " relies on the primary key of " + table + " in its GROUP BY.",
                                    "Before switch, group it by every column that it selects.")
                            .blockingIf(through.compareTo(Phase.SWITCH) >= 0)));
        }
    }

    private void key(KeyChange key, Phase through) {
        Schema schema = helpers.schema();
        Place place = key.key();
        if (!(key.format() instanceof SnowflakeKeys) || place.column().isUuid()) {
            findings.add(
                    Code.NOT_ONLINE,
                    place,
                    "The online mode only gives Snowflake keys to a table with an integer key, which is not what is asked of "
                            + key.table() + ".",
                    "Use `firnid prepare`.");
        }
        if (key.allowsOrphans() || key.request().has(Option.LEGACY_KEY)) {
            findings.add(
                    Code.NOT_ONLINE,
                    place,
                    key.table() + ": online, the old key keeps its column, and orphans must be corrected.",
                    "Leave out legacy-key, keep-orphans and null-orphans, or use another way.");
        }
        if (!place.column().hasDefault()) {
            findings.add(
                    Code.OLD_KEY_SOURCE,
                    place,
                    place + " has no default, yet every row needs an old key until contract.",
                    "Before the new release runs, give it one that draws from the old release's sequence.");
        }
        schema.sequence(place.column().sequence())
                .filter(sequence -> sequence.used(
                                Column.INTEGER_TYPES.getOrDefault(place.column().baseType(), Long.MAX_VALUE))
                        > 0.9)
                .ifPresent(
                        sequence -> findings.add(
                                Code.OLD_KEY_SOURCE,
                                place,
                                "The sequence " + sequence.name()
                                        + " is spent, or nearly, yet until contract every new row needs an old key from it.",
                                "Use `firnid prepare`, whose new release needs none; or widen the key first with `firnid prepare --widen-only`."));
        users(place)
                .forEach(user -> findings.add(Code.USES_OLD_COLUMN
                        .of(
                                user,
                                "The " + user + " uses " + place + ", which is NULL in rows added after contract.",
                                "Move it to " + helpers.name(place) + ".")
                        .blockingIf(false)));
        Set<Constraint> known = key.references().stream()
                .flatMap(reference -> helpers.directForeignKeys(key, reference.place()).stream())
                .collect(toSet());
        for (Constraint found : schema.foreignKeysTo(key.table())) {
            if (found.parentColumns().contains(place.name()) && !helpers.usesHelper(found) && !known.contains(found)) {
                findings.add(Code.USES_OLD_COLUMN
                        .of(
                                found.name(),
                                "The foreign key " + found.name() + " of " + schema.table(found.table()) + " refers to "
                                        + place + ", which new rows will lack.",
                                "Before contract, make it refer to " + helpers.name(place) + ".")
                        .blockingIf(through == Phase.CONTRACT));
            }
        }
    }

    private void reference(KeyChange key, Reference reference, Phase through) {
        Schema schema = helpers.schema();
        Place place = reference.place();
        Column column = place.column();
        if (!(reference instanceof Reference.Single)) {
            findings.add(
                    Code.NOT_ONLINE,
                    place,
                    place
                            + " is a polymorphic reference or an array, which the online mode cannot keep in step both ways.",
                    "Use `firnid prepare`.");
        }
        if (column.hasDefault()
                && !column.generated()
                && !String.valueOf(column.defaultValue()).startsWith("NULL")) {
            findings.add(
                    Code.NOT_ONLINE,
                    place,
                    place + " has a default, which would overrule the reference that a new release writes.",
                    "Drop the default." + IN_PLACE);
        }
        List<Constraint> direct = helpers.directForeignKeys(key, place);
        for (Constraint found : schema.foreignKeysFrom(place.table())) {
            if (found.columns().contains(place.name()) && !direct.contains(found) && !helpers.owns(found)) {
                findings.add(
                        Code.NOT_ONLINE,
                        place,
                        place + " reaches " + key.key() + " through the foreign key " + found.name()
                                + ", which is composite or leads through another table.",
                        IN_PLACE.strip());
            }
        }
        if (helpers.mayLackParent(key, place) && column.notNull()) {
            String early = place + " is NOT NULL, and its row may be written before its parent.";
            if (place.inPrimaryKey() && direct.stream().anyMatch(Constraint::deferrable)) {
                findings.add(
                        Code.NOT_ONLINE,
                        place,
                        early + " A primary key cannot wait for that.",
                        "Make its foreign key NOT DEFERRABLE." + IN_PLACE);
            } else {
                findings.add(
                        Code.RUNNING_RELEASE,
                        place,
                        early,
                        "Until contract is done, the new release must write the parent first"
                                + (place.inPrimaryKey() ? ", as must the old one from switch on." : "."));
            }
        }
        schema.triggers(place.table()).stream()
                .filter(trigger -> trigger.columns().contains(place.name())
                        && !trigger.columns().contains(helpers.name(place)))
                .forEach(trigger -> findings.add(
                        Code.RUNNING_RELEASE,
                        trigger.name(),
                        "The trigger " + trigger.name() + " fires on UPDATE OF " + place + ".",
                        "Add " + helpers.name(place) + " to its columns before the new release runs."));
        users(place)
                .forEach(user -> findings.add(Code.USES_OLD_COLUMN
                        .of(
                                user,
                                "The " + user + " uses " + place + ".",
                                "Before contract, move it to " + helpers.name(place) + ".")
                        .blockingIf(through == Phase.CONTRACT)));
    }

    private List<String> users(Place place) {
        return concat(
                BackfillRules.users(helpers.schema(), place), BackfillRules.triggersUsing(helpers.schema(), place));
    }

    /** Once a run is under way the tables' names will do, but whatever else is said must be what it was begun with. */
    private void requireSame() {
        Migration migration = helpers.migration();
        Schema schema = helpers.schema();
        for (KeyChange key : migration.keys()) {
            TableRequest request = migration.request(key.table());
            if (!request.described()) {
                continue;
            }
            Map<Place, String> chosen = helpers.chosen(key, findings);
            Fields recorded = OnlineResolver.recorded(
                    helpers.state().entry(RunState.KEY, key.table().sql()));
            boolean kept = recorded.find("legacy").isEmpty();
            same(
                    "the new key " + key.table() + "." + helpers.name(key.key()) + (kept ? ", with keep-keys" : ""),
                    helpers.name(key.key()).equals(chosen.get(key.key()))
                            && kept == request.has(Option.KEEP_KEYS)
                            && Stream.of(Option.PUBLIC_ID_ONLY, Option.WIDEN_ONLY, Option.UUID_V7)
                                    .noneMatch(request::has));
            key.references()
                    .forEach(reference -> same(
                            "the new column " + helpers.name(reference.place()) + " for " + reference.place(),
                            helpers.name(reference.place()).equals(chosen.get(reference.place()))));
            new Lookup(schema, findings)
                    .declared(request)
                    .forEach(reference ->
                            same("no reference " + reference.place(), chosen.containsKey(reference.place())));
            RecordedTime.difference(schema, key.key(), recorded, request)
                    .ifPresent(both -> same(both.get(0) + " of " + key.table() + ", not " + both.get(1), false));
        }
        for (Table table : migration.named()) {
            TableRequest request = migration.request(table);
            Optional<String> added = migration.publicId(table).map(PublicIdChange::name);
            if (request.described()) {
                same(
                        added.map(name -> "the public ID " + table + "." + name)
                                .orElse("no new public ID for " + table),
                        added.isPresent()
                                ? added.equals(request.publicIdColumn())
                                : request.publicIdColumn()
                                        .map(name -> schema.column(table, name).isPresent())
                                        .orElse(true));
                same(
                        "no new key for " + table,
                        request.has(Option.PUBLIC_ID_ONLY)
                                || !migration.columns(table).isEmpty()
                                || schema.record(table).isPresent());
            }
        }
    }

    private void same(String what, boolean same) {
        if (!same) {
            String tables = join(helpers.migration().named(), Table::label);
            findings.add(
                    Code.DIFFERENT_REQUEST,
                    tables,
                    "The online migration of " + tables + " was begun with " + what + ".",
                    "Ask for the same, or roll it back first.");
        }
    }
}
