package io.firnid.hibernate;

/** The Hibernate settings that take an object. Every other {@code firnid.*} setting is text. */
public final class HibernateSettings {
    /**
     * Where keys come from, in place of a generator of the factory's own: a {@link io.firnid.Snowflake} or a
     * {@link java.util.function.LongSupplier} that threads may share, which stays the caller's to close; or the name of
     * a {@code LongSupplier} class, which is made once and closed with the factory if it is {@link AutoCloseable}.
     */
    public static final String ID_SOURCE = "firnid.id-source";

    /** A {@link javax.sql.DataSource} to lease machine IDs from, in place of the application's database. */
    public static final String LEASE_DATA_SOURCE = "firnid.lease-data-source";

    private HibernateSettings() {}
}
