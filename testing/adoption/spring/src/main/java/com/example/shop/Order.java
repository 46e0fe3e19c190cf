package com.example.shop;

import io.firnid.PublicId;
import io.firnid.hibernate.GeneratedPublicId;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;

@Entity
@Table(name = "orders")
class Order {
    @Id
    @GeneratedValue(generator = "snowflake")
    Long id;

    @GeneratedPublicId
    PublicId publicId;

    String customer;
    Instant createdAt = Instant.now();

    Order() {}

    Order(String customer) {
        this.customer = customer;
    }
}
