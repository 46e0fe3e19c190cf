package io.firnid.migrations.internal.model;

import static io.firnid.jdbc.internal.Sql.literal;

import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.sql.Template;
import java.util.List;
import java.util.function.UnaryOperator;

/** A column that holds a table's keys, in the highest table that has it; every partition and heir follows. */
public sealed interface Reference {
    /** The spellings of a key in text. Any other text is no reference, and stays as it is. */
    String INTEGER_TEXT = "^ *-?[0-9]{1,19} *$";

    String UUID_TEXT = "^[0-9a-fA-F]{8}(-?[0-9a-fA-F]{4}){3}-?[0-9a-fA-F]{12}$";

    TableColumn tableColumn();

    /** Whether only the user's word makes it a reference. */
    boolean declared();

    /** Whether it stands in an audit table, where it outlives its row. */
    default boolean audit() {
        return false;
    }

    /** The keys of the other tables that its values may belong to. */
    default List<TableColumn> otherKeys() {
        return List.of();
    }

    default boolean isText() {
        return tableColumn().column().isText();
    }

    /** The value of the type column under which it holds keys; empty if it always does. */
    default String typeValue() {
        return "";
    }

    /** A query of the keys that it holds, as {@code value}. Their type is {@code bigint} or {@code uuid}. */
    default String values(String keyType) {
        return "SELECT " + read(tableColumn().sql(), keyType) + " AS value FROM "
                + tableColumn().table().sql() + " WHERE " + applies("");
    }

    /** SQL for the key that a value of the column stands for, or NULL. */
    default String read(String value, String keyType) {
        if (!isText()) {
            return value;
        }
        return Template.of("CASE WHEN <value>::text COLLATE \"C\" ~ <shape> THEN <key> END")
                .with("value", value)
                .with("shape", literal(keyType.equals("uuid") ? UUID_TEXT : INTEGER_TEXT))
                .with(
                        "key",
                        Template.of(
                                        keyType.equals("uuid")
                                                ? "<value>::text::uuid"
                                                : "CASE WHEN abs(<value>::text::numeric) <= " + Long.MAX_VALUE
                                                        + " THEN <value>::text::bigint END")
                                .with("value", value)
                                .fill())
                .fill();
    }

    /** SQL that is true of a row in which it holds keys of this table; {@code row} is an alias with its dot, or empty. */
    default String applies(String row) {
        return "true";
    }

    /** One key in each row. */
    record Single(TableColumn tableColumn, boolean declared, boolean audit, List<TableColumn> otherKeys)
            implements Reference {
        public Single(TableColumn tableColumn, boolean declared) {
            this(tableColumn, declared, false, List.of());
        }
    }

    /** A key in the rows whose type column names the table. */
    record Polymorphic(TableColumn tableColumn, Column typeColumn, String typeValue) implements Reference {
        @Override
        public boolean declared() {
            return true;
        }

        @Override
        public String applies(String row) {
            return row + typeColumn.sql() + "::text = " + literal(typeValue);
        }
    }

    /** An array of keys, whose order and repeats matter. */
    record Array(TableColumn tableColumn) implements Reference {
        @Override
        public boolean declared() {
            return true;
        }

        @Override
        public String values(String keyType) {
            return "SELECT unnest(" + tableColumn.sql() + ") AS value FROM "
                    + tableColumn.table().sql();
        }

        /** SQL for an array with each of its elements translated. */
        public static String each(String array, UnaryOperator<String> translation) {
            return Template.of(
                            "CASE WHEN <array> IS NOT NULL THEN ARRAY(SELECT <value> FROM unnest(<array>) WITH ORDINALITY u(element, place) ORDER BY u.place) END")
                    .with("array", array)
                    .with("value", translation.apply("u.element"))
                    .fill();
        }
    }
}
