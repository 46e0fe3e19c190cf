package io.firnid.samples.orders.store;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

@Entity
@Table(name = "customers")
@SuppressWarnings("NullAway.Init")
class Customer {
    @Id
    @GeneratedValue(generator = "snowflake")
    Long id;

    String username;
}
