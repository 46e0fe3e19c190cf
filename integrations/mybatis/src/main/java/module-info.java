/** The MyBatis type handler for public IDs. */
module io.firnid.mybatis {
    requires transitive io.firnid;
    requires static org.jspecify;
    // The starter brings this module to applications that have no MyBatis.
    requires static org.mybatis;

    exports io.firnid.mybatis;
}
