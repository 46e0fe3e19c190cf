package io.firnid.migrations.internal.model;

/** The keys that the table has, in a wider column. */
public record WideKeys() implements KeyFormat {
    public static final String TYPE = "bigint";

    @Override
    public String columnType() {
        return TYPE;
    }
}
