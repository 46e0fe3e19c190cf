package com.example.library;

import jakarta.persistence.Entity;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Table;
import java.time.Instant;

@Entity
@Table(name = "loans")
class Loan extends BaseEntity {
    @ManyToOne(optional = false)
    Book book;

    String borrower;
    Instant lentAt = Instant.now();
}
