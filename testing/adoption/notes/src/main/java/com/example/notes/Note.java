package com.example.notes;

import io.firnid.PublicId;
import io.firnid.hibernate.GeneratedPublicId;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;

@Entity
class Note {
    @Id
    @GeneratedValue(generator = "snowflake")
    Long id;

    @GeneratedPublicId
    PublicId publicId;

    String text;
}
