package io.firnid.spring.jpa;

import io.firnid.PublicId;
import io.firnid.hibernate.GeneratedPublicId;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;

@Entity
class Ticket {
    @Id
    @GeneratedValue(generator = "snowflake")
    Long id;

    @GeneratedPublicId
    PublicId publicId;

    int seats;
}
