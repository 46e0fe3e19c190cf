package io.firnid.migrations.internal.model;

/** The keys that the table has, in a column of another width. */
public record WideKeys(String columnType) implements KeyFormat {
    public static final String TYPE = "bigint";
    public static final WideKeys WIDENED = new WideKeys(TYPE);
    public static final WideKeys NARROWED = new WideKeys("integer");
}
