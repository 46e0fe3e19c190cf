package io.firnid.migrations.internal.model;

import static io.firnid.jdbc.internal.Sql.literal;
import static io.firnid.migrations.internal.sql.Text.template;

import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.TableColumn;
import java.util.function.UnaryOperator;

/** A column that holds a table's keys, in the highest table that has it; every partition and heir follows. */
public sealed interface Reference {
    TableColumn tableColumn();

    /** Whether only the user's word makes it a reference. */
    boolean declared();

    /** A query of the keys that it holds, as {@code value}. */
    String values();

    /** SQL that is true of a row in which it holds keys of this table; {@code row} is an alias with its dot, or empty. */
    default String applies(String row) {
        return "true";
    }

    /** The same kind of reference in another column. */
    default Reference in(TableColumn other) {
        if (this instanceof Polymorphic typed) {
            return new Polymorphic(other, typed.typeColumn(), typed.typeValue());
        }
        return this instanceof Array ? new Array(other) : new Single(other, declared());
    }

    /** One key in each row. */
    record Single(TableColumn tableColumn, boolean declared) implements Reference {
        @Override
        public String values() {
            return "SELECT " + tableColumn.sql() + " AS value FROM "
                    + tableColumn.table().sql();
        }
    }

    /** A key in the rows whose type column names the table. */
    record Polymorphic(TableColumn tableColumn, Column typeColumn, String typeValue) implements Reference {
        @Override
        public boolean declared() {
            return true;
        }

        @Override
        public String values() {
            return "SELECT " + tableColumn.sql() + " AS value FROM "
                    + tableColumn.table().sql() + " WHERE " + applies("");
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
        public String values() {
            return "SELECT unnest(" + tableColumn.sql() + ") AS value FROM "
                    + tableColumn.table().sql();
        }

        /** SQL for an array with each of its elements translated. */
        public static String each(String array, UnaryOperator<String> translation) {
            return template(
                    "CASE WHEN <array> IS NOT NULL THEN ARRAY(SELECT <value> FROM unnest(<array>) WITH ORDINALITY u(element, place) ORDER BY u.place) END",
                    array,
                    translation.apply("u.element"));
        }
    }
}
