package io.firnid.migrations.internal.plan;

import static io.firnid.jdbc.internal.Sql.identifier;
import static io.firnid.jdbc.internal.Sql.literal;
import static io.firnid.migrations.internal.sql.SqlText.concat;

import io.firnid.migrations.internal.model.WideKeys;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Constraint;
import io.firnid.migrations.internal.schema.Index;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Sequence;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.schema.Trigger;
import io.firnid.migrations.internal.sql.SqlText;
import io.firnid.migrations.internal.sql.Template;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The statements that drop an index, a constraint or a trigger, and make it again with all that hangs on it. */
public record Ddl(Schema schema) {
    public String drop(Index index) {
        Table table = schema.table(index.table());
        return index.backs().isEmpty()
                ? "DROP INDEX " + table.inSameSchema(index.name())
                : table.alter("DROP CONSTRAINT " + identifier(index.name()));
    }

    /** Builds an index. A partitioned one is made empty, and its partitions' are attached to it afterwards. */
    public List<String> create(Index index, String definition) {
        Table table = schema.table(index.table());
        List<String> sql = new ArrayList<>(List.of(
                index.backs().isEmpty()
                        ? definition
                        : table.alterOnly("ADD CONSTRAINT " + identifier(index.name()) + " " + index.constraint())));
        if (index.tablespace() != null) {
            sql.add(0, "SET LOCAL default_tablespace = " + literal(index.tablespace()));
            sql.add("SET LOCAL default_tablespace = ''");
        }
        if (!index.backs().isEmpty() && !index.options().isEmpty() && !table.isPartitioned()) {
            sql.add("ALTER INDEX " + table.inSameSchema(index.name()) + " SET (" + String.join(", ", index.options())
                    + ")");
        }
        return sql;
    }

    /** Gives a twin the name of an index that is gone, and makes it the same constraint. That of an exclusion is one already. */
    public String adopt(Index index, String twin) {
        Table table = schema.table(index.table());
        return index.backs().isEmpty() || index.exclusion()
                ? "ALTER INDEX " + table.inSameSchema(twin) + " RENAME TO " + identifier(index.name())
                : table.alter("ADD CONSTRAINT " + identifier(index.name())
                        + (index.isPrimary() ? " PRIMARY KEY" : " UNIQUE") + " USING INDEX " + identifier(twin)
                        + (index.deferrable() ? " DEFERRABLE" : "") + (index.deferred() ? " INITIALLY DEFERRED" : ""));
    }

    /** Hands an index's roles in its table to the one of another name. */
    public List<String> roles(Index index, String heir) {
        Table table = schema.table(index.table());
        List<String> sql = new ArrayList<>();
        if (index.replicaIdentity()) {
            sql.add(table.alterOnly("REPLICA IDENTITY USING INDEX " + identifier(heir)));
        }
        if (index.clustered()) {
            sql.add(table.alter("CLUSTER ON " + identifier(heir)));
        }
        return sql;
    }

    /** Gives an index's roles, comments and statistics targets to the one that now bears its name. */
    public List<String> complete(Index index) {
        Table table = schema.table(index.table());
        String name = table.inSameSchema(index.name());
        return concat(
                roles(index, index.name()),
                index.statistics().stream()
                        .map(target -> "ALTER INDEX " + name + " ALTER COLUMN " + target)
                        .toList(),
                comment("INDEX " + name, index.comment()),
                comment("CONSTRAINT " + identifier(index.name()) + " ON " + table.sql(), index.constraintComment()));
    }

    public String drop(Constraint constraint) {
        return schema.table(constraint.table()).alter("DROP CONSTRAINT " + identifier(constraint.name()));
    }

    public static String add(Table table, String name, String definition, boolean validate) {
        return table.alter("ADD CONSTRAINT " + identifier(name) + " " + definition
                + (validate || definition.endsWith(" NOT ENFORCED") ? "" : " NOT VALID"));
    }

    /**
     * Makes a foreign key check after all others. Its triggers fire in the order of their
     * names, which hold their oids as text, so a newer one can come first. A twin that did would refuse a delete before its original has cascaded.
     */
    public static String checkLast(Table table, String foreignKey) {
        return SqlText.dynamic(Template.of("""
                (SELECT string_agg(format('ALTER TRIGGER %I ON %s RENAME TO %I', tgname, tgrelid::regclass,
                                          overlay(tgname::text PLACING translate(substr(tgname, 22, 1), 'ac', 'xy') FROM 22)), ';')
                 FROM pg_constraint k JOIN pg_trigger ON tgconstraint = k.oid
                 WHERE conrelid = <table>::regclass AND conname = <name> AND tgparentid = 0
                   AND tgname ~ '^RI_ConstraintTrigger_[ac]_')""")
                .with("table", literal(table.sql()))
                .with("name", literal(foreignKey))
                .fill());
    }

    /** Takes away the rights that ALTER DEFAULT PRIVILEGES gave to a new table or sequence. */
    public static String revokeDefaults(String relation) {
        return revoke(
                relation,
                "TABLE",
                "SELECT relacl, relowner FROM pg_class WHERE oid = " + literal(relation) + "::regclass");
    }

    /** Leaves a new function to its owner alone. */
    public static String revokeExecute(String function) {
        return revoke(
                function,
                "FUNCTION",
                "SELECT coalesce(proacl, acldefault('f', proowner)), proowner FROM pg_proc WHERE oid = "
                        + literal(function) + "::regprocedure");
    }

    private static String revoke(String name, String kind, String rights) {
        return SqlText.dynamic(Template.of("""
                (SELECT <revoke> || string_agg(DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END, ', ')
                 FROM (<rights>) object(acl, owner), aclexplode(acl) WHERE grantee <> owner)""")
                .with("revoke", literal("REVOKE ALL ON " + kind + " " + name + " FROM "))
                .with("rights", rights)
                .fill());
    }

    /** Turns a table's update triggers and rules off around an update. */
    public List<String> withoutTriggers(Table table, String update) {
        List<String> off = new ArrayList<>();
        List<String> on = new ArrayList<>();
        for (Table member : schema.family(table)) {
            schema.triggers(member).stream().filter(Trigger::onUpdate).forEach(trigger -> {
                off.add(enable(trigger, "D"));
                on.add(enable(trigger, trigger.state()));
            });
            for (String rule : schema.facts(member).updateRules()) {
                off.add(member.alter("DISABLE RULE " + identifier(rule.substring(1))));
                on.add(member.alter(Trigger.enabling(rule.substring(0, 1)) + " RULE " + identifier(rule.substring(1))));
            }
        }
        return concat(off, List.of(update), on);
    }

    public static String validate(Table table, String name) {
        return table.alter("VALIDATE CONSTRAINT " + identifier(name));
    }

    public List<String> complete(Constraint constraint) {
        return comment(
                "CONSTRAINT " + identifier(constraint.name()) + " ON "
                        + schema.table(constraint.table()).sql(),
                constraint.comment());
    }

    public String drop(Trigger trigger) {
        return "DROP TRIGGER " + identifier(trigger.name()) + " ON "
                + schema.table(trigger.table()).sql();
    }

    /** Partitions get their copies of a trigger back by themselves, but not the copies' states and comments. */
    public List<String> create(Trigger trigger, String definition) {
        List<String> sql = new ArrayList<>(List.of(definition));
        for (Table member : schema.family(schema.table(trigger.table()))) {
            for (Trigger copy : schema.triggers(member)) {
                if (copy.oid() == trigger.oid()
                        || (copy.parent() != 0 && copy.name().equals(trigger.name()))) {
                    if (!copy.state().equals("O")) {
                        sql.add(enable(copy, copy.state()));
                    }
                    sql.addAll(comment("TRIGGER " + identifier(copy.name()) + " ON " + member.sql(), copy.comment()));
                }
            }
        }
        return sql;
    }

    public String enable(Trigger trigger, String state) {
        return schema.table(trigger.table())
                .alterOnly(Trigger.enabling(state) + " TRIGGER " + identifier(trigger.name()));
    }

    /** Gives the column of another name, in the same table, a column's comment, settings and grants. */
    public static List<String> copyColumnSettings(TableColumn tableColumn, String heir) {
        Table table = tableColumn.table();
        Column column = tableColumn.column();
        String name = identifier(heir);
        return concat(
                comment("COLUMN " + table.sql() + "." + name, column.comment()),
                settings(tableColumn, heir),
                column.grants().stream()
                        .map(grant -> grant(grant, " (" + name + ") ON " + table.sql()))
                        .toList());
    }

    /** The same for its settings alone. */
    public static List<String> settings(TableColumn tableColumn, String heir) {
        return tableColumn.column().settings().stream()
                .map(setting -> tableColumn.table().alterOnly("ALTER COLUMN " + identifier(heir) + " SET " + setting))
                .toList();
    }

    /** The statement for a grant as the snapshot spells it, with its object after the privilege. */
    public static String grant(String grant, String object) {
        return "GRANT " + grant.substring(0, grant.indexOf(' ')) + object + grant.substring(grant.indexOf(' '));
    }

    /** Raises a sequence's limit to that of {@code bigint}. Its position stays. */
    public static String widen(Sequence sequence) {
        return "ALTER SEQUENCE " + sequence.name() + " AS " + WideKeys.TYPE
                + (!sequence.endsEarly() ? "" : sequence.increment() > 0 ? " NO MAXVALUE" : " NO MINVALUE");
    }

    /** Takes a column's default or identity away. */
    public static String dropDefault(TableColumn tableColumn) {
        return tableColumn.alter(tableColumn.column().identity().isEmpty() ? "DROP DEFAULT" : "DROP IDENTITY");
    }

    public static List<String> comment(String object, @Nullable String text) {
        return text == null ? List.of() : List.of("COMMENT ON " + object + " IS " + literal(text));
    }
}
