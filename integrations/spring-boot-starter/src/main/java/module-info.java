/**
 * Sets Firnid up in a Spring Boot application. An application with entities requires {@code io.firnid.hibernate} itself,
 * since that module does not start without Hibernate.
 */
module io.firnid.spring {
    requires transitive io.firnid.jdbc;
    requires io.firnid.micrometer;
    requires io.firnid.mybatis;
    requires java.desktop;
    requires spring.beans;
    requires spring.boot;
    requires spring.boot.autoconfigure;
    requires spring.context;
    requires spring.core;
    // ModuleReads adds the libraries that Spring finds at run time, whose modules differ between Boot's lines.
    requires static com.fasterxml.jackson.annotation;
    requires static org.jspecify;

    exports io.firnid.spring;
    exports io.firnid.spring.web;

    opens io.firnid.spring to
            spring.beans,
            spring.context,
            spring.core;
    opens io.firnid.spring.internal to
            spring.beans,
            spring.context,
            spring.core;
}
