/** Laid over the project {@code spring}, this makes it a modular application. */
open module com.example.shop {
    requires flyway.core;
    requires io.firnid.hibernate;
    requires io.firnid.migrations;
    requires io.firnid.spring;
    requires jakarta.persistence;
    requires java.net.http;
    requires org.hibernate.orm.core;
    requires spring.boot.autoconfigure;
    requires spring.data.commons;
    requires spring.data.jpa;
    requires spring.data.relational;
    requires spring.web;
}
