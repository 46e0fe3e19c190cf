package io.firnid.migrations.online;

/** The columns that a release of the application knows. */
enum Release {
    OLD("id", "_id"),
    NEW("snowflake_id", "_id_snowflake");

    private final String key;
    private final String suffix;

    Release(String key, String suffix) {
        this.key = key;
        this.suffix = suffix;
    }

    String sql(String template) {
        return template.replace("<key>", key).replaceAll("<(customer|referrer|order)>", "$1" + suffix);
    }
}
