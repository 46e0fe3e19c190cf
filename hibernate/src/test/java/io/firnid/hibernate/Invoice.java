package io.firnid.hibernate;

import io.firnid.PublicId;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import org.hibernate.annotations.NaturalId;

@Entity
class Invoice {
    @Id
    @GeneratedValue(generator = "snowflake")
    Long id;

    @NaturalId
    @GeneratedPublicId
    PublicId publicId;

    String note;
}
